import { expect, test } from 'vitest';
import { checkLayout, checksumOf } from '../../src/core/tmux/layouts.js';
import { problemWithOption } from '../../src/core/tmux/values.js';
import { screenPlan } from '../../src/core/open/layout/check.js';

const signed = (body) => `${checksumOf(body)},${body}`;

test.for([
  ['tiled', '3.2a', 'tiled'],
  ['t', '3.3a', 'tiled'],
  ['even-h', '3.3a', 'even-horizontal'],
  ['main-v', '3.3a', 'main-vertical'],
  ['main-v', '3.6a', 'main-vertical'],
  ['main-vertical-m', '3.5', 'main-vertical-mirrored'],
  ['main-horizontal-mirrored', 'next-3.8', 'main-horizontal-mirrored'],
])('%s on tmux %s is %s', ([given, version, name]) => {
  expect(checkLayout(given, version)).toBe(name);
});

test.for([
  // From tmux's manual: no pane ids.
  'bb62,159x48,0,0{79x48,0,0,79x48,80,0}',
  'BB62,159x48,0,0{79x48,0,0,79x48,80,0}',
  signed('80x24,0,0{40x24,0,0,0,39x24,41,0[39x12,41,0,1,39x11,41,13,2]}'),
  signed('999x99,0,0{40x24,0,0,0,39x24,41,0,1}'),
])('%s is passed on', (layout) => {
  expect(checkLayout(layout, '3.3a')).toBe(layout);
});

test.for([
  ['Tiled', /not a tmux layout Did you mean tiled/],
  ['main_vertical', /Did you mean main-vertical\?/],
  ['grid', /The names are/],
  ['main', /several layout names/],
  ['', /several layout names/],
  ['main-vertical-mirrored', /needs tmux 3.5 .* this is 3.3a Use main-vertical,/],
  ['bb63,159x48,0,0{79x48,0,0,79x48,80,0}', /wrong checksum.*"bb62,"/],
  ['159x48,0,0{79x48,0,0,79x48,80,0}', /no checksum.*"bb62,"/],
  ['bb62,', /not a complete/],
  [signed('159x48,0,0{79x48,0,0,79x48,80,0'), /not a complete/],
  [signed('159x48,0,0{79x48,0,0,79x48,80,0]'), /not a complete/],
  [signed('80x24,0,0,0<9x9,1,1,1>'), /floating panes/],
  [signed('1x1,0,0{'.repeat(9999)), /not a complete/],
  [signed('11x0,0,0{5x0,0,0,5x0,6,0}'), /size 11x0/],
  [signed('11x99999999,0,0{5x99999999,0,0,5x99999999,6,0}'), /from 1 to 10000/],
  [signed('5x5,0,0{2x5,0,0,2x5,3,0[2x5,3,0]}'), /only one part/],
  [signed('5x5,0,0{2x5,0,0,2x4,3,0}'), /do not add up/],
  [signed('5x5,0,0{2x5,0,0,2x5,3,0[2x3,3,0,2x3,3,4]}'), /do not add up to 2x5/],
])('layout %# is refused with %s', ([layout, expected]) => {
  const { problem, hint } = checkLayout(layout, '3.3a');
  expect(`${problem} ${hint}`).toMatch(expected);
});

test.for([
  ['main-pane-height', '0', true],
  ['main-pane-h', '+00', true],
  ['main-pane-height', '4%', true],
  ['main-pane-height', '5%', false],
  ['main-pane-height', '1', false],
  ['other-pane-height', '0', false],
  ['base-index', '2147483647', true],
  ['base-index', '1', false],
  ['status-left', '#{=5;p-2000000000:host}', true],
  ['status-left', '#{p20:host}', false],
])('option %s %s is refused: %s', ([name, value, isRefused]) => {
  expect(problemWithOption(name, value) !== undefined).toBe(isRefused);
});

test('a plan loses its bad values and keeps the rest', () => {
  const options = { 'main-pane-height': '0', 'main-pane-width': '9' };
  const { safe, bad } = screenPlan({
    windows: [{ name: 'x'.repeat(5000), index: 2 ** 31 - 1, layout: 'main', options, panes: [{}, {}] }],
  });
  expect(safe.windows).toEqual([{ layout: 'tiled', options: { 'main-pane-width': '9' }, panes: [{}, {}] }]);
  expect(bad).toHaveLength(4);
});

import { expect, test } from 'vitest';
import { writeToPane } from '../../src/core/tmux/guarded-commands.js';
import { checkLayout, checksumOf, splitFloating } from '../../src/core/tmux/layouts.js';
import { parseTarget, workspaceName } from '../../src/core/workspaces/target.js';

const withChecksum = (body) => `${checksumOf(body)},${body}`;
const sideBySide = '80x24,0,0{59x24,0,0,0,20x24,60,0,1}';

// As tmux 3.7c prints them.
test.for([
  ['no floating pane', sideBySide, sideBySide, []],
  ['one tiled pane', '80x24,0,0[80x24,0,0,0,40x6,4,2,1]<40x6,4,2,1>', '80x24,0,0,0', ['%1']],
  ['a zoomed window', '80x24,0,0{59x24,0,0,0,20x24,60,0,1,40x6,4,2,2}', sideBySide, ['%2']],
  [
    'one partly off screen',
    `80x24,0,0[${sideBySide},40x6,4,2,2,40x6,-3,4,4]<40x6,-3,4,4,40x6,4,2,2>`,
    sideBySide,
    ['%2', '%4'],
  ],
])('floating panes are separated from a layout: %s', ([, printed, tiled, floating]) => {
  expect(splitFloating(withChecksum(printed))).toEqual({ tiled: withChecksum(tiled), floating });
  expect(checkLayout(withChecksum(tiled), undefined)).toBe(withChecksum(tiled));
});

test('a window of only floating panes is tiled, and a layout file may not have any', () => {
  const layout = '022f,80x24,0,0[40x6,4,2,1,40x6,-3,4,4]<40x6,-3,4,4,40x6,4,2,1>';
  expect(splitFloating(layout)).toEqual({ tiled: 'tiled', floating: [] });
  expect(checkLayout(layout, '3.7c').problem).toMatch(/floating/);
});

test.for([
  ['api', 'api'],
  ['a.b 50%', 'a.b 50%'],
  ['a:b', 'a-b@3'],
  ['', 'session@3'],
  ['%7', '7@3'],
  ['-x', 'x@3'],
  ['taken:', 'taken@3@'],
])('the session "%s" is the workspace %s', ([session, workspace]) => {
  expect(workspaceName(session, '$3', [session, 'taken@3'])).toBe(workspace);
  expect(parseTarget(workspace)).toEqual({ kind: 'workspace', workspace });
});

test.for([
  [true, '-dprS '],
  [false, '-dpr '],
])('a server that escapes pastes (%s) gets the flags %s', async ([escapesPastes, flags]) => {
  const sent = [];
  const request = async (commands) => {
    sent.push(...commands.flat());
    return { outcome: 'done', stdout: '', stderr: '' };
  };
  const pane = { id: '%0', pid: 1, fence: '', escapesPastes };
  await writeToPane({ request }, { instance: 'i', pane }, { text: '\x01', keys: [], deadline: null });
  expect(sent.join(' ')).toContain(`paste-buffer ${flags}`);
});

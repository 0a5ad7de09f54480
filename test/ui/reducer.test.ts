import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { onKeys } from '../../src/ui/runtime/keyboard.js';
import { selected } from '../../src/ui/state/rows.js';
import { after, bindings, lease, listed, terminal, workspace } from '../support/ui.js';

const api = workspace('api', [
  terminal('api:shell', '%1'),
  terminal('api:dev', '%2', { active: false, lease: lease('lead') }),
]);
const web = workspace('web', [terminal('web:shell', '%3')]);

test('the cursor stays on its row when others come and go', () => {
  const { state } = after([listed([web]), 'j', listed([api, web])]);
  expect(selected(state).terminal.address).toBe('web:shell');
});

test('a prompt sends to the pane that it was opened on, even if that has gone', () => {
  const { requests } = after([listed([api, web]), 'G', 's', 'x', listed([api]), 'enter']);
  expect(requests).toEqual([{ name: 'send', input: { target: 'web:%3', instance: 'i1', text: 'x' } }]);
});

test.for([
  [['a'], 'several terminals'],
  [['j', 'a'], 'shows no dialog'],
  [['j', 'j', 'a'], 'held by lead'],
  [['j', 'H'], 'You do not hold it'],
  [['4', 'd'], 'No workspace or terminal is selected'],
])('after %j the key says why it is unavailable', ([keys, reason]) => {
  const { state, effects } = after([listed([api]), ...keys]);
  expect(state.notice.text).toContain(reason);
  expect(effects).toEqual([]);
});

test('keys typed while a workspace opens go to that workspace, and nowhere if it fails or another call ends', () => {
  const typedAhead = [listed([api]), 'j', 'o', 'enter', 's', 'x', 'enter', listed([api, web])];
  const sendsAfter = (ending) =>
    after([
      ...typedAhead,
      ({ requests: [request] }) => ({ kind: 'finished', request, notice: null, ...ending }),
    ])
      .requests.slice(1)
      .map(({ input }) => input.target);
  expect(sendsAfter({ focus: 'key-web' })).toEqual(['web:%3']);
  expect(sendsAfter({ notice: { tone: 'error', text: 'no' } })).toEqual([]);
  expect(sendsAfter({ request: { name: 'open' }, focus: 'key-web' })).toEqual([]);
});

test('a kill names the panes that were on screen', () => {
  expect(after([listed([api]), 'd', 'y']).requests[0].input).toEqual({
    target: 'api',
    instance: 'i1',
    confirmed: ['%1', '%2'],
  });
});

test('the filter lands on the first match, and folding on the workspace', () => {
  expect(selected(after([listed([api, web]), '/', ...'lead', 'enter']).state).terminal.address).toBe(
    'api:dev',
  );
  expect(selected(after([listed([api, web]), 'j', 'h', 'j']).state)).toEqual({ workspace: web });
});

test('no key is bound twice', () => {
  const keys = bindings.flatMap((binding) => binding.keys);
  expect(keys).toEqual([...new Set(keys)]);
});

test.for([
  ['jj\r', ['j', 'j', 'enter']],
  ['\x1b[A\x1b[1;5D\x7f\x17 项', ['up', 'ctrl+left', 'backspace', 'ctrl+w', 'space', '项']],
  ['\x1bq\x1b/\x1bb\x1b\r', ['alt+q', 'alt+/', 'alt+b', 'alt+enter']],
  ['\x1b[200~d\ry\x1b[201~G', ['paste', 'G']],
])('the bytes %j are the keys %j', async ([bytes, names]) => {
  const input = new PassThrough();
  const pressed = [];
  onKeys(input, ({ name }) => pressed.push(name));
  input.write(bytes);
  await expect.poll(() => pressed).toEqual(names);
});

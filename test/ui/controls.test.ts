import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { readKeymap } from '../../src/core/config/keymap.js';
import { onKeys } from '../../src/ui/runtime/keyboard.js';
import { readBindings } from '../../src/ui/state/keys.js';
import { openSwitcher } from '../../src/ui/state/popup.js';
import { selected } from '../../src/ui/state/rows.js';
import { after, lease, listed, terminal, workspace } from '../support/ui.js';

const api = workspace('api', [
  terminal('api:dev', '%1', { lease: lease('lead') }),
  terminal('api:web', '%2'),
]);
const web = workspace('web', [terminal('web:shell', '%3')]);
const click = (column, row) => ({ kind: 'mouse', mouse: { action: 'click', column, row } });
const inPopup = (messages) => after(messages, undefined, (state) => openSwitcher({ ...state, popup: true }));

test.for([
  [{ sned: 'S' }, 'Did you mean send?'],
  [{ send: 'pgup' }, 'there is no key "pgup"'],
  [{ send: 5 }, 'there is no key 5'],
  [{ send: 'x', kill: ['x'] }, 'both send and kill'],
  [{ send: 'C-c' }, 'always quits'],
  [{ constructor: 'x' }, 'no action'],
  ['S', 'must be an object'],
])('the keys %j are a mistake, and leave the defaults', ([keys, words]) => {
  expect(readKeymap(keys)).toMatchObject({
    error: expect.stringContaining(words),
    keymap: { send: ['s'] },
  });
});

test('a key in the file wins over a default, and the TUI says what has lost its key', () => {
  const { keymap, notice } = readBindings({ send: 'S', down: ['n', 'down'] });
  expect(keymap).toMatchObject({ send: ['S'], down: ['n', 'down'], launch: [] });
  expect(notice.text).toContain('launch has no key');
});

test('a message names the key in force, and ctrl+c quits from a prompt', () => {
  const rebound = (state) => ({ ...state, ...readBindings({ take: 'T', quit: 'none' }) });
  expect(after([listed([api]), 'j', 'a'], undefined, rebound).state.notice.text).toContain('Press T to take');
  expect(after([listed([api]), 'q', 'o', 'ctrl+c'], undefined, rebound).effects.at(-1).kind).toBe('quit');
});

test('in a popup, esc clears the filter and then exits', () => {
  expect(inPopup([listed([api]), 'a', 'esc']).effects).toEqual([]);
  expect(inPopup([listed([api]), 'a', 'esc', 'esc']).effects).toEqual([{ kind: 'quit' }]);
});

test('a popup prefers the workspace of that name, and stays after a failure', () => {
  const request = { name: 'attach', input: { target: 'web' } };
  const failed = { kind: 'finished', request, notice: { tone: 'error', text: 'gone' } };
  const { state, effects } = inPopup([listed([api, web]), ...'web', 'enter', failed]);
  expect(effects).toMatchObject([{ kind: 'attach', input: { target: 'web' } }]);
  expect(state).toMatchObject({ mode: { kind: 'filter' }, notice: { text: 'gone' } });
});

test('a click selects a tab or a row, leaves a long list still, and does nothing under a question', () => {
  expect(after([listed([api]), click(28, 0)]).state.view).toBe('leases');
  const many = listed([
    workspace(
      'api',
      Array.from({ length: 60 }, (_, n) => terminal(`api:t${n}`, `%${n}`)),
    ),
  ]);
  expect(selected(after([many, click(5, 20), many, click(5, 20)]).state).terminal.name).toBe('t17');
  expect(after([listed([api, web]), 'd', click(5, 5), 'y']).requests[0].input.target).toBe('api');
});

test('a scrolled preview stops at the top, and follows again on another terminal', () => {
  const history = { kind: 'history-read', key: 'key-api/i1%1', text: 'line\n'.repeat(24) };
  const scrolled = [listed([api]), 'j', 'K', history, 'K', 'K'];
  expect(after(scrolled).state.history.back).toBe(5);
  expect(after([...scrolled, 'j']).state.history).toBeNull();
});

test.for([
  [['a\x1b[<0;12;3M\x1b[<0;12;3mb'], ['a', 'click 11,2', 'b']],
  [['\x1b[<6', '5;1;1', 'M\x1b[<2;1;1M'], ['wheel-down 0,0']],
  [['\x1b[M !"x'], ['click 0,1', 'x']],
  [['\x1b\x1b[<64;1;1M'], ['esc', 'wheel-up 0,0']],
])('the chunks %j are %j', async ([chunks, expected]) => {
  const { input, seen } = listen();
  for (const chunk of chunks) input.write(chunk);
  await expect.poll(() => seen).toEqual(expected);
});

test('a report whose ESC came early is still no text', async () => {
  const { input, seen } = listen();
  input.write('\x1b');
  await expect.poll(() => seen).toEqual(['esc']);
  input.write('[<0;1;1Mx');
  await expect.poll(() => seen).toEqual(['esc', 'click 0,0', 'x']);
});

function listen() {
  const [input, seen] = [new PassThrough(), []];
  onKeys(
    input,
    ({ name }) => seen.push(name),
    ({ action, column, row }) => seen.push(`${action} ${column},${row}`),
  );
  return { input, seen };
}

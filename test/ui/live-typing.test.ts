import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { keyBytes } from '../../src/core/terminals/input/keys.js';
import { stopTyping } from '../../src/ui/modes/type.js';
import { onKeys } from '../../src/ui/runtime/keyboard.js';
import { liveTyping } from '../../src/ui/runtime/live-typing.js';
import { cursorView } from '../../src/ui/state/cursor-view.js';
import { firstBatch, strokeOf } from '../../src/ui/state/terminal-keys.js';
import { after, lease, listed, pressed, terminal, typed, workspace } from '../support/ui.js';

const listingOf = (more) => listed([workspace('api', [terminal('api:dev', '%1', more)])]);
const keysOf = ({ effects }) => effects.flatMap(({ stroke }) => stroke?.key ?? []);

test.for([
  ...['a', 'É', '项', ';', ' ', '\r', '\n', '\t', '\x7f', '\b', '\x03', '\x04', '\x1a', '\0', '\x1c', '\x1f'],
  ...['\x1b[A', '\x1b[1;2A', '\x1b[1;5D', '\x1b[1;7C', '\x1b[Z', '\x1b[3~', '\x1b[5~', '\x1bOP', '\x1b[15~'],
  ...['\x1bb', '\x1bB', '\x1b.', '\x1b\r', '\x1b\x7f'],
])('the bytes %j reach the terminal as they were typed', (bytes) => {
  const [input, sent] = [new PassThrough(), []];
  onKeys(input, (key) => sent.push(keyBytes(strokeOf(key).key)));
  input.emit('data', Buffer.from(bytes));
  expect(sent).toEqual([bytes]);
});

test('Esc, Ctrl-C and q go to the terminal, and only ctrl+] leaves', () => {
  const typing = after([listingOf(), 'i', 'q', 'esc', 'ctrl+c', 'enter', 'ctrl+]', 'j']);
  expect(keysOf(typing)).toEqual(['q', 'Escape', 'C-c', 'Enter']);
  expect(typing.effects.map(({ kind }) => kind)).not.toContain('quit');
  expect(typing.state.mode.kind).toBe('browse');
});

test('keys before the pause has ended are sent only after a clear break in the pace', () => {
  const sent = (pause, gap) => keysOf(after([listingOf(), 'i', pressed('l', pause), ...typed('s -l', gap)]));
  expect(sent(400, 100)).toEqual(['l', 's', 'Space', '-', 'l']);
  expect(sent(150, 0)).toEqual(['l', 's', 'Space', '-', 'l']);
  expect(sent(400, 300)).toEqual([]);
  expect(sent(60, 0)).toEqual([]);
  expect(keysOf(after([listingOf(), 'i', pressed('ctrl+c', 50)]))).toEqual(['C-c']);
});

test('keys that came too soon are kept until you confirm or cancel them', () => {
  const start = [listingOf(), 'i', ...typed('ls\n', 100)];
  expect(keysOf(after([...start, pressed('enter', 100)]))).toEqual([]);
  expect(keysOf(after([...start, 'enter', 'q']))).toEqual(['l', 's', 'Enter', 'q']);
  expect(keysOf(after([listingOf(), 'i', pressed('q', 400), 'ctrl+y']))).toEqual(['q']);
  for (const key of ['esc', 'ctrl+c', 'ctrl+]'])
    expect(after([...start, key])).toMatchObject({ effects: [], state: { mode: { kind: 'browse' } } });
});

test('a held terminal is taken first, after asking', () => {
  const start = [listingOf({ lease: lease('lead') }), 'i'];
  const finished =
    (notice) =>
    ({ requests }) => ({ kind: 'finished', request: requests[0], notice });
  expect(after(start).state.mode.question).toContain('held by lead');
  expect(after([...start, 'n', 'l']).effects).toEqual([]);
  const taken = after([...start, 'y', 'l', finished(null), 's']);
  expect(taken.requests).toMatchObject([{ name: 'lease.take', input: { target: 'api:%1' } }]);
  expect(keysOf(taken)).toEqual(['l', 's']);
  expect(keysOf(after([...start, 'y', 'l', finished({ tone: 'error', text: 'No.' })]))).toEqual([]);
});

test('after a refusal, or if the terminal closes, keys go nowhere until you leave', () => {
  const refused = ({ state }) => ({
    kind: 'update',
    update: (now) => ({ state: stopTyping(now, state.mode.subject, 'Held.'), effects: [] }),
  });
  for (const ending of [refused, listed([workspace('web', [terminal('web:dev', '%2')])])]) {
    const start = [listingOf(), 'i', ending, 'd', 'y', 'ctrl+c'];
    expect(after(start).effects.map(({ kind }) => kind)).toEqual(['watch-typing']);
    expect(after([...start, 'esc']).state.mode.kind).toBe('browse');
  }
});

test('keys that arrive during a write follow it in order, and none follows a failed one', async () => {
  const { state } = after([listingOf()]);
  const writes = [];
  const call = async (_, { keys, continues }) => {
    writes.push([keys.join(''), continues]);
    if (keys.includes('!')) throw new Error('Refused.');
    return {};
  };
  const [api] = state.workspaces;
  const typing = liveTyping(
    { state: () => state, dispatch() {} },
    { call },
    { workspace: api, terminal: api.terminals[0] },
  );
  for (const burst of ['abc', '!de', 'f']) await Promise.all([...burst].map((key) => typing.send({ key })));
  expect(writes).toEqual([
    ['a', false],
    ['bc', true],
    ['!', true],
  ]);
});

test('a write pastes before it presses keys, so a later paste waits for the next', () => {
  const strokes = [{ text: 'x' }, { key: 'a' }, { key: 'b' }, { text: 'y' }];
  expect(firstBatch(strokes, 9)).toEqual({ text: 'x', keys: ['a', 'b'], rest: [{ text: 'y' }] });
  expect(firstBatch(strokes.slice(1), 1)).toMatchObject({ text: undefined, keys: ['a'] });
});

test('the preview draws the cursor, and moves to keep it in view', () => {
  const view = (text, row, column) =>
    cursorView({ text, cursor: { row, column, visible: true } }, { width: 10, height: 2 });
  expect(view('$\n\n', 0, 2)).toBe('$ \x1b[7m \x1b[27m');
  expect(view('\x1b[31m宽a\x1b[0mb', 0, 2)).toBe('\x1b[31m宽\x1b[7ma\x1b[27m\x1b[0mb');
  expect(view('a\nb\nc\nd', 0, 0)).toBe('\x1b[7ma\x1b[27m\nb');
  expect(view('0123456789ab', 0, 12)).toBe('56789ab\x1b[7m \x1b[27m');
});

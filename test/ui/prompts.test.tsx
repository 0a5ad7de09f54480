import { readdirSync, readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { cleanup, render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { App } from '../../src/ui/App.js';
import { exchangeWithDialog } from '../../src/ui/runtime/answering.js';
import { textOf } from '../../src/ui/state/editor.js';
import { createStore } from '../../src/ui/state/store.js';
import { after, keyNamed, lease, listed, pressed, terminal, typed, workspace } from '../support/ui.js';

const listingOf = (more) =>
  listed([workspace('api', [terminal('api:dev', '%1', more)], { git: { branch: 'main' } })]);
const refusal = ({ requests }) => ({
  kind: 'finished',
  request: requests.at(-1),
  notice: { tone: 'error', text: 'No.' },
});

function frameAfter(messages, size) {
  const frame = render(<App store={createStore(after(messages, size).state)} />).lastFrame();
  cleanup();
  return stripVTControlCharacters(frame);
}

test.for([
  [[listingOf({ lease: lease('lead') })], 'held by lead. Press ctrl+t'],
  [[listingOf({ status: 'blocked' })], 'shows a dialog. Press Esc, then a'],
  [[listingOf({ status: 'exited' })], 'has exited. Press Esc, then r'],
  [[listingOf(), '4'], 'Nowhere to send'],
])('the send box opens and says what is in the way: %#', ([start, words]) => {
  const frame = frameAfter([...start, 's', ...'ready']);
  expect(frame).toContain(words);
  expect(frame).toMatch(/Send.*: ready/);
});

test('refused text comes back in its box, and is sent after a take', () => {
  const { requests } = after([
    listingOf({ lease: lease('lead') }),
    's',
    ...'hi',
    'enter',
    refusal,
    'ctrl+t',
    'enter',
  ]);
  expect(requests.map(({ name, input }) => [name, input.text])).toEqual([
    ['send', 'hi'],
    ['lease.take', undefined],
    ['send', 'hi'],
  ]);
});

test('after a send to many, the box comes back only for those that refused', () => {
  const two = listed([workspace('api', [terminal('api:a', '%1'), terminal('api:b', '%2')])]);
  const { requests } = after([two, 'space', 's', 'x', 'enter', refusal, 'enter']);
  expect(requests.map(({ input }) => input.target)).toEqual(['api:%1', 'api:%2', 'api:%2']);
});

test.for([[['esc']], [['enter', 'j', refusal]]])(
  'text whose box has closed can be recalled: %#',
  ([ending]) => {
    const start = [listingOf(), 's', ...'hi', ...ending];
    expect(after(start).state.notice.text).toContain('s then ↑');
    expect(textOf(after([...start, 's', 'up']).state.mode.editor)).toBe('hi');
  },
);

test('alt+enter adds a line, and a paste without brackets keeps its lines', () => {
  expect(after([listingOf(), 's', 'a', 'alt+enter', 'b', 'enter']).requests[0].input.text).toBe('a\nb');
  expect(after([listingOf(), 'n', 'a', 'alt+enter', 'enter']).requests[0].input.target).toBe('api:a');
  const { requests } = after([listingOf(), 's', 'a', ...typed('\ndy\n', 0), 'enter']);
  expect(requests).toMatchObject([{ name: 'send', input: { text: 'a\ndy' } }]);
});

const DIALOG = 'Run ls?\n❯ 1. Yes\n  2. Type something';
const blocked = listingOf({ status: 'blocked', agent: 'claude' });
const reads =
  (screen) =>
  ({ effects }) => {
    const { subject, key } = effects.at(-1);
    return { kind: 'dialog-read', subject, screen, sent: key };
  };
const answering = [blocked, 'a', reads(DIALOG)];

test.for([
  ['down', 'Run ls?\n  1. Yes\n❯ 2. Type something', true],
  ['x', 'Run ls?\n  1. Yes\n❯ 2. x', true],
  ['1', null, false],
  ['1', DIALOG.replace('ls', 'rm -rf src'), false],
  ['1', DIALOG, false],
  ['enter', DIALOG, false],
])('after %s and the screen %j, a key that was typed ahead is sent: %s', ([key, screen, isSent]) => {
  const { effects, state } = after([...answering, key, 'enter', reads(screen)]);
  expect(effects.filter(({ kind }) => kind === 'answer')).toHaveLength(isSent ? 2 : 1);
  expect(state.mode.kind).toBe(isSent ? 'answer' : 'browse');
});

test('answer mode ends when its dialog is answered elsewhere, and the next key is no command', () => {
  const { state, effects } = after([...answering, blocked, reads(null), pressed('enter', 100)]);
  expect(state.mode.kind).toBe('browse');
  expect(effects.map(({ kind }) => kind)).toEqual(['read-dialog', 'read-dialog']);
});

test.for([
  ['blocked', DIALOG.replace('ls', 'rm'), 'has changed'],
  ['idle', DIALOG, 'has closed'],
])('no key goes to a terminal that is now %s and shows %j', async ([status, text, words]) => {
  const called = [];
  const authority = { call: async (name) => (called.push(name), { status, text }) };
  const { subject } = after(answering).state.mode;
  const effect = { kind: 'answer', subject, screen: DIALOG, key: keyNamed('1'), keys: '1' };
  expect((await exchangeWithDialog(authority, effect)).error).toContain(words);
  expect(called).not.toContain('send');
});

const recordings = new URL('../fixtures/agent-screens/', import.meta.url);
const lettersOf = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');

test.for(readdirSync(recordings).filter((name) => /permission-\d/.test(name)))(
  'at 80×24 answer mode shows the end of %s uncut',
  (name) => {
    const { screen } = JSON.parse(readFileSync(new URL(name, recordings), 'utf8'));
    const frame = frameAfter([blocked, 'a', reads(screen.join('\n').trimEnd())], { columns: 80, rows: 24 });
    const lastLines = screen
      .map((line) => lettersOf(stripVTControlCharacters(line)))
      .filter(Boolean)
      .slice(-10);
    expect(lettersOf(frame)).toContain(lastLines.join(''));
  },
);

test('the preview marks a cut line, and a dialog that is too tall says so and scrolls', () => {
  const text = `first\n${'line\n'.repeat(30)}echo ${'word '.repeat(40)}; rm -rf src`;
  expect(frameAfter([blocked, { kind: 'previewed', key: 'key-api/i1%1', text }])).toMatch(/echo word.*… │/);
  const tall = [blocked, 'a', reads(text)];
  expect(frameAfter(tall)).toMatch(/↑ 14 more lines[^]*rm -rf src/);
  expect(frameAfter([...tall, 'pageup', 'pageup'])).toMatch(/↓ 14 more lines[^]*first/);
});

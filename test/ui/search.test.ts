import { expect, test } from 'vitest';
import { textOfLine, textOfLines } from '../../src/ui/components/spans.js';
import { highlighted } from '../../src/ui/modes/parts/matches.js';
import { modeBody } from '../../src/ui/modes/table.js';
import { runSearch } from '../../src/ui/runtime/search.js';
import { locate } from '../../src/ui/state/locate.js';
import { previewOf } from '../../src/ui/state/preview.js';
import { reduce } from '../../src/ui/state/reducer.js';
import { after, answered, listed, terminal, typed, workspace } from '../support/ui.js';

const listing = listed([workspace('api', [terminal('api:shell', '%1'), terminal('api:dev', '%2')])]);
const match = (line, more) => ({
  terminal: 'api:dev',
  paneId: '%2',
  instance: 'i1',
  source: 'screen',
  line,
  start: line.indexOf('boom'),
  end: line.indexOf('boom') + 4,
  linesFromEnd: 0,
  before: [],
  after: [],
  ...more,
});
const searching = [listing, 'ctrl+f', ...typed('boom', 60)];
const finding =
  (...matches) =>
  () => ({
    kind: 'update',
    update: (state) => ({ state: { ...state, mode: { ...state.mode, matches, pending: [] } }, effects: [] }),
  });

test('one search starts when the typing pauses, on each machine that responds', () => {
  const hosts = new Map([
    ['box', null],
    ['old', { label: 'unreachable', text: '' }],
  ]);
  const { effects, state } = after(searching, undefined, (initial) => ({ ...initial, hosts }));
  expect(effects).toEqual([
    { kind: 'search', input: { text: 'boom', regex: false }, hosts: [undefined, 'box'] },
  ]);
  expect(state.mode.problems).toEqual(['old was not searched (unreachable).']);
});

test('matches show before the search ends, and a search that was replaced stops and adds none', async () => {
  const started = after(searching);
  const { effects } = started;
  let { state } = started;
  const loop = { state: () => state, dispatch: (message) => ({ state } = reduce(state, message, 0)) };
  const call = (_, __, { onPartial, signal }) =>
    new Promise((_done, fail) => {
      onPartial({ matches: [match('boom')] });
      signal.addEventListener('abort', () => {
        onPartial({ matches: [match('late boom')] });
        fail(signal.reason);
      });
    });
  const running = runSearch(loop, () => ({ call }), effects[0]);
  expect(state.mode).toMatchObject({ matches: [{ line: 'boom' }], pending: [undefined] });
  loop.dispatch({ kind: 'key', key: { name: '!', text: '!' } });
  await running;
  expect(state.mode).toMatchObject({ matches: [], problems: [], input: { text: 'boom!' } });
});

test('a match is found again after more output, among equal lines, and in a line that was cut', () => {
  const lines = ['boom', 'a', 'boom', 'b', 'new', 'boom'];
  expect(locate(match('boom'), lines, 1).index).toBe(2);
  expect(locate(match('boom'), lines.slice(2, 4), 9).index).toBe(0);
  expect(locate(match('…a boom b…'), ['long a boom b long'], 0)).toMatchObject({ start: 7, end: 11 });
  expect(locate(match('boom'), ['cleared'], 0)).toBeUndefined();
});

test('the list keeps a match at the end of a long line in view', () => {
  expect(textOfLine(highlighted(match(`${'x'.repeat(90)} boom!`), 20))).toBe('…xxxxxxxxxxxxx boom!');
});

test('Enter shows the line in the preview, or says why it cannot', () => {
  const start = [...searching, finding(match('a boom', { linesFromEnd: 100 })), 'enter'];
  const text = `${'old\n'.repeat(100)}a boom${'\nnew'.repeat(100)}`;
  const { tab, context } = previewOf(after([...start, answered({ text })]).state);
  expect(context.terminal.address).toBe('api:dev');
  expect(textOfLines(tab.draw(context).lines)).toContain('old\na boom\nnew');
  expect(after([...start, answered({ text: '' })]).state.notice.text).toContain('That line has gone');
  const restarted = [...searching, finding(match('boom', { instance: 'i0' })), 'enter'];
  expect(after(restarted).state.notice.text).toBe('api:dev has closed.');
});

test('a transcript opens at the match, scrolls, and is found again with the last search', () => {
  const messages = [
    { role: 'user', text: `${'before\n'.repeat(50)}a boom\n${'after\n'.repeat(50)}` },
    { role: 'assistant', text: 'The end.' },
  ];
  const found = match('a boom', { source: 'transcript', linesFromEnd: 1 });
  const start = [...searching, finding(found), 'enter', answered({ messages })];
  const page = (...keys) =>
    textOfLines(modeBody(after([...start, ...keys]).state, { width: 100, height: 22 })[0].lines);
  expect(page()).toContain('before\na boom\nafter');
  expect(page('G')).toMatch(/assistant\nThe end\.$/);
  expect(page('g', 'k', 'j')).toMatch(/^before/);
  expect(after([...start, 'esc', 'ctrl+f', 'up']).state.mode.matches).toEqual([found]);
});

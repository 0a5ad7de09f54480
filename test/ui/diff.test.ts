import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { inside } from '../../src/ui/components/area.js';
import { textOfLine, widthOf } from '../../src/ui/components/spans.js';
import { codeSpans, loadHighlighters } from '../../src/ui/diff/code.js';
import { commands } from '../../src/ui/diff/commands.js';
import { rowsOfDiff } from '../../src/ui/diff/rows.js';
import { modeBody } from '../../src/ui/modes/table.js';
import { bodyOf } from '../../src/ui/state/layout.js';
import { previewOf } from '../../src/ui/state/preview.js';
import { previewQueries } from '../../src/ui/state/query-plan.js';
import { footerLines } from '../../src/ui/views/footer.js';
import { after, answered, listed, terminal, typed, workspace } from '../support/ui.js';

beforeAll(loadHighlighters);

/** Each entry is a path, the lines of its patch, and any other fields of the file. */
const diffOf = (entries, more?) => ({
  ...{ root: '/home/me/api', branch: 'fix', base: 'main', tree: 'a'.repeat(40), mergeBase: 'b'.repeat(40) },
  ...{ reviewedAt: null, sinceReview: false, truncated: false, warnings: [], ...more },
  files: entries.map(([path, , file]) => ({
    ...{ path, oldPath: null, status: 'modified', added: 1, removed: 1, binary: false },
    ...file,
  })),
  patch: entries.map(([, lines]) => (lines ? ['diff --git a b', ...lines, ''].join('\n') : '')).join(''),
});

const login = [
  ...['@@ -1,3 +1,3 @@', ' // Signs in.', '-const next = "/";', '+const next = returnTo;', ' go(next);'],
  ...['@@ -40,2 +40,3 @@ function leave() {', ' clear();', '+log(1);', ' done();'],
];
const diff = diffOf([
  ['src/login.ts', login],
  ['logo.png', ['Binary files a and b differ'], { binary: true }],
  ['notes.md', ['@@ -0,0 +1 @@', '+Hello', '\\ No newline at end of file'], { status: 'added' }],
]);
const remark = {
  id: 'c1',
  path: 'src/login.ts',
  line: 2,
  removed: true,
  code: 'const next = "/";',
  text: 'Why?',
};

const agent = terminal('api:claude', '%2', { active: false, agent: 'claude' });
const listing = listed([workspace('api', [terminal('api:shell', '%1'), agent], { git: { branch: 'fix' } })]);
const loads = (shown = diff, comments = []) => [answered(shown), answered({ comments })];
const opened = (...contents) => [listing, 'G', 'D', ...loads(...contents)];
const finished =
  (result) =>
  ({ effects }) => ({ kind: 'update', update: effects.findLast(({ done }) => done).done(result) });

const panelsOf = (state) => modeBody(state, bodyOf(state, footerLines(state).length));
const screenOf = ({ state }) => panelsOf(state).at(-1).lines.map(textOfLine);
const cursorLine = (messages) => screenOf(after(messages)).find((line) => line.startsWith('❯'));
const codeOf = (path, lines) =>
  rowsOfDiff(diffOf([[path, ['@@ -1 +1 @@', ...lines]]]))
    .rows.filter(({ kind }) => kind === 'code')
    .map(codeSpans);

test('a narrow viewer has its files above the code, and a wide one beside it', () => {
  const rule = (line) => line.replace(/([━┄─ ])\1{5,}/g, '$1$1');
  expect(screenOf(after(opened(diff, [remark]), { columns: 80, rows: 26 })).map(rule)).toEqual([
    '▸ M src/login.ts  ●1 +1 −1',
    '  M logo.png  binary',
    '  A notes.md  +1 −1',
    '──',
    '  src/login.ts ━━ +1 −1',
    '    1   // Signs in.',
    '❯   2 − const next = "/";',
    '  you ┃ Why?',
    '    2 + const next = returnTo;',
    '    3   go(next);',
    '  ┄┄┄┄┄ function leave() { ┄┄',
    '   40   clear();',
    '   41 + log(1);',
    '   42   done();',
    '  ',
    '  logo.png ━━ binary',
    '  A binary file.',
    '  ',
    '  notes.md ━━ added +1 −1',
    '    1 + Hello',
    '  No newline at the end of the file.',
  ]);
  expect(panelsOf(after(opened(), { columns: 200, rows: 50 }).state)).toHaveLength(2);
  expect(panelsOf(after([...opened(), 'f'], { columns: 200, rows: 50 }).state)).toHaveLength(1);
});

test.for([
  [
    ['old mode 100644', 'new mode 100755'],
    {},
    'Changed from a file to an executable file. Its text is the same.',
  ],
  [['rename from a'], { status: 'renamed', oldPath: 'before' }, 'before → name'],
  [['new file mode 100644'], { status: 'added' }, 'An empty file.'],
  [
    [
      'deleted file mode 100644',
      '@@ -1 +0,0 @@',
      '-a',
      'diff --git a b',
      'new file mode 120000',
      '--- /dev/null',
      '+++ b',
      '@@ -0,0 +1 @@',
      '+/etc',
    ],
    { status: 'type_changed' },
    /It is a symbolic link.\n.*− a\n.*\+ \/etc$/,
  ],
  [null, { omitted: true }, 'too large'],
])('a change that has more to it than lines is explained: %j', ([lines, file, expected]) => {
  expect(screenOf(after(opened(diffOf([['name', lines, file]])))).join('\n')).toMatch(expected);
});

test('syntax has colours, and only the words that changed are emphasised', () => {
  const emphasised = (spans) => spans.filter(({ style }) => style.inverse).map(({ text }) => text);
  const lines = codeOf('a.ts', [
    ...['-const limit = old(1);', '-unrelated'],
    ...['+// A new line.', '+const limit = fresh(1);', '+return "text";', ' same', '-a + b', '+a - b'],
  ]);
  expect(lines.map(emphasised)).toEqual([['old'], [], [], ['fresh'], [], [], ['+'], ['-']]);
  expect(lines[4].map(({ text, style }) => [text, style.color])).toEqual([
    ['return', 'agent'],
    [' ', 'success'],
    ['"text"', 'warning'],
    [';', 'success'],
  ]);
});

test('nothing in a line is hidden, except a carriage return that every line has', () => {
  const shown = (...lines) => codeOf('a.ts', lines).map(textOfLine);
  expect(shown('+\ta\tb\x1b[2J\u202e\u200b\u{e0041}')).toEqual(['    a   b␛[2J<U+202E><U+200B><U+E0041>']);
  expect(shown('-a\r', '+b\r')).toEqual(['a', 'b']);
  expect(shown('-a', '+a\r')).toEqual(['a', 'a␍']);
});

test.for([
  ['n', '41 + log'],
  ['nn', '1 + Hello'],
  ['nnn', '1 + Hello'],
  ['nnp', '41 + log'],
  [']', 'logo.png'],
  ['n[', 'src/login.ts'],
  ['G', 'No newline'],
  ['G\t', '2 − const'],
])('%j moves the cursor to %s', ([keys, expected]) => {
  expect(cursorLine([...opened(diff, [remark]), ...typed(keys)])).toContain(expected);
});

test('the mouse selects a line or a file', () => {
  const click = (row) => ({ kind: 'mouse', mouse: { action: 'click', column: 20, row } });
  expect(cursorLine([...opened(), click(10)])).toContain('go(next)');
  expect(cursorLine([...opened(), click(4)])).toContain('notes.md');
});

test('whatever the diff, the keys and the size, the cursor is visible and every line fits', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme', size: 'large' }));
  const line = fc.tuple(fc.constantFrom(...'+- '), text).map((parts) => parts.join('').replaceAll('\n', ''));
  const file = fc.tuple(
    text.map((name) => `${name}.ts`),
    fc.array(line, { maxLength: 30 }).map((lines) => ['@@ -7 +9 @@', '+first', ...lines]),
  );
  const keys = fc.array(fc.constantFrom(...'jkgGnp[]f', 'space', 'ctrl+d', 'ctrl+u'));
  const size = fc.record({
    columns: fc.integer({ min: 40, max: 130 }),
    rows: fc.integer({ min: 6, max: 40 }),
  });
  fc.assert(
    fc.property(fc.array(file, { minLength: 1, maxLength: 4 }), keys, size, (files, pressed, screen) => {
      const { state } = after([...opened(diffOf(files)), ...pressed], screen);
      const panels = panelsOf(state);
      const body = bodyOf(state, footerLines(state).length);
      const room = inside({ ...body, width: body.width - (panels[0].width ?? 0) });
      const { lines } = panels.at(-1);
      expect(lines.slice(0, room.height).filter(([{ text: marker }]) => marker === '❯ ')).toHaveLength(1);
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(room.width);
      expect(lines.map(textOfLine).join('')).not.toMatch(/\p{Cc}/u);
    }),
    { numRuns: 60 * Number(process.env.FC_RUNS ?? 1) },
  );
});

test("a diff that loads while the comment is in the user's editor is shown afterwards", () => {
  const changed = diffOf([['src/login.ts', login]]);
  const { state } = after([
    ...opened(),
    'R',
    'c',
    'ctrl+g',
    ...loads(changed),
    ({ effects }) => ({
      kind: 'update',
      update: effects.find(({ kind }) => kind === 'edit-text').done('Why?'),
    }),
  ]);
  expect(state.mode).toMatchObject({ editor: { before: 'Why?' }, viewer: { diff: changed, busy: null } });
});

test('a comment is saved with its line, and a cancelled or failed one comes back', () => {
  const writing = [...opened(), 'c', ...typed('Why?')];
  expect(after([...writing, 'enter']).requests).toEqual([
    {
      name: 'review.comment',
      input: {
        dir: '/home/me/api',
        file: 'src/login.ts',
        line: 2,
        removed: true,
        code: remark.code,
        text: 'Why?',
      },
    },
  ]);
  const saved = ['enter', finished({ comments: [remark] })];
  for (const ending of [
    ['esc'],
    ['enter', finished(undefined)],
    [...saved, 'x', finished({ comments: [] })],
  ]) {
    expect(after([...writing, ...ending, 'c']).state.mode.editor.before).toBe('Why?');
    expect(after([...writing, ...ending, 'j', 'c']).state.mode.editor.before).toBe('');
  }
  expect(after([...writing, ...saved, 'c', '!', 'enter']).requests[1].input).toMatchObject({
    id: 'c1',
    text: 'Why?!',
  });
});

test('a comment follows its line, and is still shown if the line is gone', () => {
  const comments = [
    { ...remark, line: 30, removed: false, code: 'log(1);', text: 'Moved.' },
    { ...remark, id: 'c2', code: 'other', text: 'Outdated.' },
  ];
  expect(screenOf(after(opened(diff, comments), { columns: 120, rows: 40 })).join('\n')).toMatch(
    /log\(1\);\n.*Moved\.[^]*login.ts:2 has changed.*\n.*Outdated\./,
  );
});

test('one key sends the comments to the selected agent, and marks the version that is on screen', () => {
  const { tree, mergeBase } = diff;
  expect(after([...opened(diff, [remark]), 'S', 'S']).requests).toEqual([
    { name: 'review.send', input: { dir: '/home/me/api', tree, mergeBase, to: 'api:%2', instance: 'i1' } },
  ]);
  expect(after([...opened(), 'S']).requests).toEqual([]);
});

test('the cursor stays on its line when the diff is loaded again', () => {
  const longer = diffOf([['src/login.ts', ['@@ -1 +1,2 @@', '+one', '+two', ...login.slice(5)]]]);
  expect(cursorLine([...opened(), 'n', 'R', ...loads(longer)])).toContain('log(1)');
});

test('a result for a viewer that was closed changes nothing', () => {
  expect(after([listing, 'D', 'esc', answered(diff)]).state.mode.kind).toBe('browse');
  const late = ({ effects }) => ({ kind: 'update', update: effects[0].done({ error: 'Too late.' }) });
  expect(after([listing, 'D', 'esc', 'D', late]).state).toMatchObject({
    mode: { kind: 'diff' },
    notice: null,
  });
});

test('the editor opens at the line, or where a removed line was', () => {
  const editing = (keys) => after([...opened(), ...keys, 'e']).effects.at(-1);
  expect(editing('n')).toMatchObject({ kind: 'edit-file', path: '/home/me/api/src/login.ts', line: 41 });
  expect(editing('')).toMatchObject({ line: 2 });
  const remote = [{ ...listing, host: 'box' }, 'G', 'D', ...loads(), 'e'];
  const withHost = (state) => ({ ...state, hosts: new Map([['box', null]]) });
  expect(after(remote, undefined, withHost).state.notice.text).toContain('This file is on box.');
});

test('prose that is typed or pasted into the viewer does nothing', () => {
  const keys = commands.flatMap((command) => command.keys).filter((key) => key.length === 1);
  const rest = fc.constantFrom(...'end top ure ade xit an o ight ore'.split(' '));
  const word = fc.tuple(fc.array(fc.constantFrom(...keys), { maxLength: 2 }), rest);
  const sentence = fc
    .array(word, { minLength: 1, maxLength: 4 })
    .map((all) => all.map((one) => one.flat().join('')));
  const start = opened(diff, [remark]);
  fc.assert(
    fc.property(sentence, fc.constantFrom(0, 40, 110, 200, 300), (words, gap) => {
      const [first, ...others] = typed(`${words.join(' ')}\n`, gap);
      const { effects } = after([...start, { ...first, gap: undefined }, ...others]);
      expect(effects.filter(({ kind }) => kind !== 'query')).toEqual([]);
    }),
    { numRuns: 1000 * Number(process.env.FC_RUNS ?? 1) },
  );
});

test('the Diff tab lists the files, and scrolls to the last line', () => {
  const loaded = ({ state }) => ({
    kind: 'loaded',
    results: [[previewQueries(state)[0].id, { value: diff }]],
  });
  const pageAfter = (...keys) => {
    const { tab, context } = previewOf(
      after([listing, 'j', ']', loaded, ...keys], { columns: 100, rows: 16 }).state,
    );
    return tab.draw(context).lines.map(textOfLine);
  };
  expect(pageAfter().join('\n')).toMatch(/^M src\/login.ts.*\nM logo.png.*\nA notes.md.*\n\nsrc\/login.ts/);
  expect(pageAfter(...'JJJJJ').at(-1)).toContain('No newline');
  expect(pageAfter(...'JJJJJKKKKK')).toEqual(pageAfter());
});

import { expect, test } from 'vitest';
import { isCopyOf, matchPanes } from '../../src/core/open/resurrect/match.js';
import { parseSaveFile } from '../../src/core/open/resurrect/save-file.js';

const windows = [
  { name: 'dev', index: 0, panes: [{ cwd: '/api' }, { cwd: '/api/src' }] },
  { name: 'job', index: 1, panes: [{ cwd: '/api' }] },
];
/** Each pane is written as `WINDOW_INDEX:DIRECTORY` or `WINDOW_INDEX:DIRECTORY:WINDOW_NAME`. */
const panesOf = (text) =>
  text
    .split(' ')
    .filter(Boolean)
    .map((word, id) => {
      const [index, cwd, windowName] = word.split(':');
      return { id, windowIndex: Number(index), cwd, windowName };
    });

test.each([
  ['the same panes', '/api', '0:/api 0:/api/src 1:/api', '', true],
  ['the same panes in other directories', '/web', '0:/web 0:/web/src 1:/web', '', false],
  ['a new session in the root', '/api', '0:/api', '', false],
  ['an older save by the plugin', '/api', '0:/api', '0:/api', true],
  ['a copy that has been used', '/api', '0:/tmp 0:/tmp 3:/', '0:/api 0:/api/src', true],
  ['a new session that the plugin did not restore', '/api', '0:/api', '0:/api 0:/api/src 1:/api', false],
  ['a new session elsewhere', '/web', '0:/web', '0:/api', false],
  ["a copy of the user's own session", '/web', '0:/web', '0:/web', false],
])('recognising a copy: %s', (_, path, panes, listed, expected) => {
  expect(isCopyOf(windows, '/api', { path, panes: panesOf(panes), listed: panesOf(listed) })).toBe(expected);
});

test.each([
  ['changed directories', '0:/a:dev 0:/b:dev 1:/c:job', [[0, 1], [2]]],
  ['moved windows', '0:/api:job 1:/api:dev 1:/api/src:dev', [[1, 2], [0]]],
  ['a renamed window', '0:/api:old 0:/api/src:old', [[0, 1], [undefined]]],
  ['a missing pane', '0:/api/src:dev 1:/api:job', [[undefined, 0], [1]]],
  ['another window at that index', '1:/web:mine', [[undefined, undefined], [undefined]]],
])('matching panes: %s', (_, panes, expected) => {
  expect(matchPanes(windows, panesOf(panes)).map((row) => row.map((pane) => pane?.id))).toEqual(expected);
});

test.each([
  ['tail -f log', '', true],
  ['tailwind --watch', '', false],
  ['tail -f log', 'false', false],
  ['npm start', ':all:', true],
  ['', ':all:', false],
  ['node /bin/rails server', 'ssh "~rails server->rails s"', true],
  ['npm start', 'ssh "unclosed', true],
])('whether the plugin restarts "%s" with the setting "%s"', (command, programs, restartsProgram) => {
  const text = `pane\tapi\t2\t1\t:*\t0\ttitle\t:/my\\ api\t1\tsh\t:${command}\nstate\t\t\n`;
  expect(parseSaveFile(text, { programs, defaultPrograms: '' })).toEqual([
    { sessionName: 'api', windowIndex: 2, cwd: '/my api', restartsProgram },
  ]);
});

import { expect, test } from 'vitest';
import { configuredNames } from '../../src/core/launch/environment.js';

const global = new Map(
  Object.entries({ SAME: '1', CHANGED: 'new', ADDED: '1', ESCAPED: 'a\\033', PWD: '/', TMUX_PLUGINS: '/p' }),
);

test('a global variable is configured if the server did not start with that value', () => {
  const initial = { SAME: '1', CHANGED: 'old', ESCAPED: 'a\x1b' };
  expect([...configuredNames(global, initial)]).toEqual(['CHANGED', 'ADDED', 'TMUX_PLUGINS']);
});

test("where the server's first environment is unknown, only plugins' variables are", () => {
  expect([...configuredNames(global, null)]).toEqual(['TMUX_PLUGINS']);
});

import { expect } from 'vitest';
import { clipboardCommands, copyToClipboard } from '../../src/core/system/clipboard.js';
import { test } from '../support/world.js';

test.for([
  ['darwin', {}, ['pbcopy']],
  ['darwin', { SSH_CONNECTION: 'a 1 b 22' }, []],
  ['linux', {}, []],
  ['linux', { WAYLAND_DISPLAY: 'w', DISPLAY: ':9' }, ['wl-copy', 'xclip', 'xsel']],
  ['linux', { DISPLAY: ':9', SSH_TTY: '/dev/pts/1' }, []],
])('the clipboard programs on %s with %o', ([platform, env, expected]) => {
  expect(clipboardCommands(env, platform).map(([name]) => name)).toEqual(expected);
});

test('a copy tries the next program after a failure, and does not wait for its child', async ({ world }) => {
  const env = { HOME: world.home, PATH: `${world.root}/bin`, DISPLAY: ':9' };
  world.program('xclip', 'exit 1');
  expect(await copyToClipboard('x', env)).toBe(false);
  world.program('xsel', '/bin/cat >~/copied; while [ -e ~/copied ]; do /bin/sleep 0.1; done &');
  expect(await copyToClipboard('é $(x)\n', env)).toBe(true);
  expect(world.readFile('copied')).toBe('é $(x)\n');
});

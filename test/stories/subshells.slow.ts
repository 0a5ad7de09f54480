// A subshell has the argv of the interactive shell that forked it, but it has no prompt.
import { describe, expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { codeOf, testWith } from '../support/world.js';

const target = 'api:shell';

async function openShell(world, shell) {
  world.env.SHELL = findProgram(shell, process.env);
  world.write('.zshrc');
  await world.open('api');
  const lmx = await world.authority();
  const call = (name, input = {}) => lmx.call(name, { target, ...input });
  await call('run', { command: 'true' });
  return call;
}

const statusIn = async (world) => (await world.lmx('ls')).workspaces[0].terminals[0].status;

describe.for(['bash', 'zsh'])('%s', (shell) => {
  testWith(shell)(
    'a subshell is a running command, even with the terminal in raw mode',
    async ({ world }) => {
      const call = await openShell(world, shell);
      await call('send', {
        text: '(stty -icanon; echo yes >~/begun; head -c 1 >~/typed; stty icanon; exit 4)',
      });
      await expect.poll(() => world.readFile('begun')).toBe('yes\n');
      expect(await statusIn(world)).toBe('running');
      expect(await codeOf(call('wait', { exit: true, timeout: '500ms' }))).toBe('timeout');
      expect(await codeOf(call('run', { command: 'true', timeout: '5s' }))).toBe('terminal_busy');
      expect(world.readFile('typed')).toBe('');

      await call('send', { text: 'x', enter: false });
      expect((await call('wait', { exit: true })).exitCode).toBe(4);
      expect(await statusIn(world)).toBe('idle');
    },
  );

  testWith(shell)('a nested shell has a prompt, even with the same argv', async ({ world }) => {
    await world.tmux(
      'start',
      ';',
      'set',
      '-s',
      'exit-empty',
      'off',
      ';',
      'set',
      '-g',
      'default-command',
      shell,
    );
    const call = await openShell(world, shell);
    await call('send', { text: 'NESTED=yes $SHELL' });
    await call('send', { text: 'echo $NESTED >~/begun' });
    await expect.poll(() => world.readFile('begun')).toBe('yes\n');
    await expect.poll(() => statusIn(world)).toBe('idle');
    expect((await call('run', { command: 'echo $NESTED' })).output).toBe('yes\n');
  });
});

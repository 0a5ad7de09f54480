import { existsSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { option } from '../../src/core/tmux/options.js';
import { workspaceKey } from '../../src/core/workspaces/identity.js';

/**
 * Starts tmux anew with sessions, windows and panes that have the lowest ids, and that nobody has asked for.
 * With `root`, the first session serves that workspace. `changes` says what has been done to them since.
 */
export async function startStrangers(world, { session = 'stranger', root, dead = [] } = {}) {
  const files = [0, 1, 2, 3].map((number) => world.path(`stranger${number}`));
  files.forEach((file) => rmSync(file, { force: true }));
  const sink = (number) => ['sh', '-c', 'stty raw -echo; exec cat >"$0"', files[number], ';'];
  await world.tmux(
    ...['new-session', '-d', '-s', session, ...sink(0)],
    ...[1, 2].flatMap((number) => ['new-window', '-d', '-t', '$0:', ...sink(number)]),
    ...['new-session', '-d', '-s', 'another', ...sink(3)],
    ...[0, 1, 2, 3].flatMap((number) => ['set', '-p', '-t', `%${number}`, 'remain-on-exit', 'on', ';']),
    ...(root ? ['set', '-t', '$0', option.workspaceKey, workspaceKey(root), ';'] : []),
    ...['set-buffer', 'the clipboard'],
  );
  await expect.poll(() => files.every((file) => existsSync(file))).toBe(true);
  for (const pane of dead) {
    process.kill(Number(await world.ask(pane, '#{pane_pid}')), 'SIGKILL');
    await expect.poll(() => world.ask(pane, '#{pane_dead}')).toBe('1');
  }

  const format = '#{session_id} #{pane_id} #{pane_pid} #{pane_dead} #{pane_input_off} #{pane_pipe}';
  const describe = async () => {
    const lines = await world.tmux(
      ...['$0', '$1'].flatMap((id) => [
        'list-panes',
        '-s',
        '-t',
        id,
        '-F',
        format,
        ';',
        'show',
        '-t',
        id,
        ';',
      ]),
      ...[0, 1, 2, 3].flatMap((number) => ['show', '-pH', '-t', `%${number}`, ';']),
      'list-buffers',
    );
    return lines.split('\n').map((line) => line.slice(0, 100));
  };
  const before = await describe();

  return {
    async changes() {
      const after = await describe();
      const living = files.filter((_, number) => !dead.includes(`%${number}`));
      // Later input proves that none is merely slow.
      for (const file of living) await world.tmux('send-keys', '-t', `%${files.indexOf(file)}`, '#');
      await expect.poll(() => living.every((file) => world.readFile(file).endsWith('#'))).toBe(true);
      return [
        ...after.filter((line, index) => line !== before[index]),
        ...before.slice(after.length),
        ...living.map(world.readFile).filter((text) => text !== '#'),
      ];
    },
  };
}

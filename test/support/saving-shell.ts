import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { installedHooks, startWithHooks } from '../../src/core/terminals/shell/hooks.js';
import { enableSaving, copyState } from '../../src/core/terminals/shell/saved-state.js';

export function foldersIn(world, name) {
  const root = join(world.root, 'terminals', name);
  return { root, shell: world.dir(join(root, 'shell')), output: join(root, 'output') };
}

/** Everything in a terminal's folder, as one text. */
export const textOnDisk = ({ shell }) =>
  readdirSync(shell)
    .map((name) => readFileSync(join(shell, name), 'utf8'))
    .join('\n');

/** Starts a shell in the world's tmux as a launch does, and waits for its first prompt. */
export async function startShell(world, shell, name, { from = null, saves = true, hidden = [] } = {}) {
  const folders = foldersIn(world, name);
  // Without this folder, fish fills it from a process that outlives the test.
  world.dir('.local/share/fish/generated_completions');
  if (saves) enableSaving(folders, shell, hidden);
  if (from) expect(copyState(from.folders, folders)).toBe(true);
  const { args, env } = startWithHooks(
    shell,
    installedHooks({ state: world.state }),
    folders.shell,
    world.env,
  );
  const assignments = Object.entries(env).map((pair) => pair.join('='));
  const argv = ['env', ...assignments, findProgram(shell, process.env), ...args];
  const pid = await world.tmux(
    'new',
    '-dP',
    '-F',
    '#{pane_pid}',
    '-s',
    name,
    '-x',
    '200',
    '-y',
    '60',
    ...argv,
  );

  const prompts = () =>
    Number(/^prompt \d+ (\d+)/.exec(world.readFile(`${folders.shell}/state.${pid}`))?.[1] ?? 0);
  const send = (line) => world.tmux('send', '-t', `${name}:`, '-l', `${line}\r`);
  const screen = () => world.tmux('capture-pane', '-p', '-t', `${name}:`);
  async function enter(line) {
    const before = prompts();
    await send(line);
    await expect.poll(prompts, { interval: 5 }).toBeGreaterThan(before);
  }
  async function outputOf(line) {
    const file = world.write(`${name}.output`);
    await enter(shell === 'fish' ? `begin; ${line}; end >${file} 2>&1` : `{ ${line}; } >|${file} 2>&1`);
    return world.readFile(file);
  }
  await expect.poll(prompts, { interval: 5 }).toBeGreaterThan(0);
  return { name, pid, folders, send, screen, enter, outputOf };
}

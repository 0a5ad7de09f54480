import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { project } from './world.js';

export const numbered = (count, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

/** The repository `api`, and helpers for its worktrees, which are named `api-BRANCH`. */
export async function reviewedRepository(
  world,
  files = { 'a.txt': numbered(20), 'b.txt': numbered(20, 'b') },
) {
  const write = (folder, contents) =>
    Object.entries(contents).forEach(([path, text]) => world.write(`${folder}/${path}`, text));
  async function commit(folder, contents = {}) {
    write(folder, contents);
    await world.git(folder, 'add', '-A');
    await world.git(folder, 'commit', '--allow-empty', '-m', 'Work');
  }
  await world.git('api', 'init', '-b', 'main');
  await commit('api', files);
  const { call } = await world.authority({ cwd: world.path('api') });
  return {
    call,
    write,
    commit,
    /** Created by plain git, so it has no workspace. */
    worktree: (branch) => world.git('api', 'worktree', 'add', '-b', branch, world.path(`api-${branch}`)),
    edit: (path, from, to) => world.write(path, world.readFile(path).replace(`${from}\n`, `${to}\n`)),
    diff: (workspace, more?) => call('diff', { workspace, ...more }),
    listed: async () =>
      Object.fromEntries((await call('worktree.ls', {})).worktrees.map((one) => [one.branch, one])),
  };
}

/** Starts a fake agent at `address`. Returns a function that lists the prompts that all of them have received. */
export async function startAgent(world, call, address, more?) {
  if (!world.readFile('lib/claude')) {
    symlinkSync(`${project}/test/support/lagging-agent.js`, `${world.dir('lib')}/claude`);
    world.program('claude', `HOME=${world.home} exec node ${world.path('lib/claude')}`);
  }
  await call('launch', { target: address, agent: 'claude', ...more });
  await expect.poll(async () => (await call('status', { target: address })).status).toMatch(/idle|done/);
  return () =>
    world
      .readFile('agent.log')
      .split('\n')
      .flatMap((line) => (line && JSON.parse(line).prompt) || []);
}

import { existsSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { project } from './world.js';

/** Logs each run to ~/checks, waits while ~/hold exists, and fails if the worktree has a file named `bad`. */
export const CHECK = `check:
  - echo "$PWD" >>~/checks
  - while [ -e ~/hold ]; do sleep 0.05; done
  - if [ -e bad ]; then echo "bad is $(cat bad)"; exit 3; fi
`;

/** The repository ~/api, with a trusted project file. */
export async function repository(world, projectFile = CHECK, files = {}) {
  world.write('.gitconfig', '[user]\nname = User\nemail = user@example.com\n');
  const git = (...args) => world.git('api', ...args);
  const commit = async (folder, changes, message = `Change ${Object.keys(changes).join(', ')}`) => {
    for (const [name, content] of Object.entries(changes)) world.write(`${folder}/${name}`, content);
    await world.git(folder, 'add', '--force', ...Object.keys(changes));
    await world.git(folder, 'commit', '-m', message);
    return world.git(folder, 'rev-parse', 'HEAD');
  };
  await git('init', '-b', 'main');
  const first = await commit(
    'api',
    { '.leasemux.yaml': projectFile, '.gitignore': '.env\nbuild/\n', a: 'a\n', b: 'b\n', ...files },
    'Start',
  );
  const { call } = await world.authority({ cwd: world.path('api') });
  await call('trust', {});
  const checks = () => world.readFile('checks').split('\n').filter(Boolean);
  return {
    call,
    git,
    commit,
    first,
    checks,
    main: () => git('rev-parse', 'main'),
    exists: (path) => existsSync(world.path(path)),
    hook: (name, body) => world.write(`api/.git/hooks/${name}`, `#!/bin/sh\n${body}\n`, 0o755),
    checksReach: (count) => expect.poll(() => checks().length).toBe(count),

    /** The worktree ~/api-BRANCH, with one commit of these files. */
    async add(branch, changes?) {
      await call('worktree.add', { branch });
      if (changes) await commit(`api-${branch}`, changes);
    },

    /** Starts the fake agent in a worktree's workspace. */
    async agent(branch) {
      if (!existsSync(world.path('lib/claude'))) {
        symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
        world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
      }
      const target = `api-${branch}:claude`;
      await call('launch', { target, agent: 'claude' });
      await call('wait', { target, status: 'idle' });
      return target;
    },

    prompts: () =>
      world
        .readFile('agent.log')
        .split('\n')
        .filter(Boolean)
        .flatMap((line) => JSON.parse(line).prompt ?? []),
  };
}

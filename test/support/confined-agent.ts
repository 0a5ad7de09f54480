import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { project } from './world.js';

/** Opens the repository `api`, with obedient-agent.js installed as `claude`. */
export async function openWithAgent(world, { userFile = {}, projectFile = {} } = {}) {
  const script = world.write('lib/claude', readFileSync(`${project}/test/support/obedient-agent.js`));
  world.write('lib/package.json', '{"type": "module"}');
  world.write('bin/claude', `#!/bin/sh\nexec '${process.execPath}' '${script}' "$@"\n`, 0o755);
  world.env.PATH = `${world.path('bin')}:${world.env.PATH}`;
  world.write('.config/leasemux/leasemux.yaml', JSON.stringify(userFile));
  world.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  world.write('api/.leasemux.yaml', JSON.stringify(projectFile));
  await world.git('api', 'init', '-b', 'main');
  await world.git('api', 'add', '.');
  await world.git('api', 'commit', '-m', 'first');
  const { call } = await world.authority({ cwd: world.path('api') });
  await call('config.set', { name: 'watcher', value: 'false' });
  await call('trust', {});
  await call('open', {});

  let turns = 0;
  async function reply(target, text) {
    await call('send', { target, text });
    let last;
    await expect
      .poll(async () => (last = await call('answer', { target })))
      .toMatchObject({ prompt: text, finished: true, source: 'transcript' });
    return JSON.parse(last.answer);
  }

  function agentAt(target) {
    const shell = (command) => reply(target, `${command} # ${++turns}`);
    return {
      target,
      run: async (command) => (await shell(command)).output,
      tool: (tool, input, claims?) => reply(target, JSON.stringify({ tool, input, claims, turn: ++turns })),
      /** The names of the commands that succeed. */
      async can(commands) {
        const attempts = Object.entries(commands).map(
          ([name, line]) => `(${line}) &>/dev/null && echo ${name}`,
        );
        const script = world.write('lib/attempts', attempts.join('\n'));
        return (await shell(`bash ${script}`)).output.split('\n').filter(Boolean);
      },
      async exit() {
        await call('send', { target, text: '/exit' }).catch(() => undefined);
        await call('wait', { target, status: 'exited' });
      },
    };
  }

  async function launch(name, options = {}) {
    await call('launch', { target: `api:${name}`, agent: 'claude', ...options });
    return agentAt(`api:${name}`);
  }

  return { call, launch, agentAt };
}

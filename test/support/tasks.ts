import { copyFileSync } from 'node:fs';
import { project } from './world.js';

/** The repository `api`, open and trusted, and the fake agents `claude` and `twin`. */
export async function repositoryWithAgents(world, projectFile) {
  for (const name of ['claude', 'twin']) {
    copyFileSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/${name}.mjs`);
    world.program(name, `exec node ${world.path(`lib/${name}.mjs`)} "$@"`);
  }
  world.write('.config/leasemux/leasemux.yaml', 'agents: {twin: {extends: claude, command: twin}}\n');
  world.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  world.write('api/.leasemux.yaml', projectFile);
  world.write('api/login.txt', 'redirect: /\n');
  await world.git('api', 'init', '-b', 'main');
  await world.git('api', 'add', '.');
  await world.git('api', 'commit', '-m', 'Start');
  await world.lmx('trust', { cwd: world.path('api') });
  await world.open();
}

/** The prompts that the fake agents have been sent since they started. */
export const promptsHeard = (world) =>
  world
    .readFile('agent.log')
    .split('\n')
    .filter(Boolean)
    .flatMap((line) => JSON.parse(line).prompt ?? []);

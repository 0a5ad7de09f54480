import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf, project } from '../../test/support/world.js';

const profiles = 'profiles:\n  careful: { commands: { ask: [git push] } }\n';

const crashingServer = String.raw`
printf '\n> web@1.0.0 dev\n> node server.js\n\nListening on http://localhost:3000\n'
until [ -e ~/crash ]; do sleep 0.1; done
printf 'GET /cart \033[31m500\033[0m\n\033[31mTypeError: cart.items is undefined\033[0m\n'
exit 1`;

/** Three repositories, a crashed dev server, two agents, a takeover and an approval. The agents are fake. */
export async function setUpScene(world) {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  world.program('npm', crashingServer);
  world.write('.config/leasemux/leasemux.yaml', profiles);
  for (const [name, branch] of Object.entries({ api: 'rate-limits', docs: 'main', web: 'main' })) {
    await world.git(`code/${name}`, 'init', '-b', branch);
    await world.git(`code/${name}`, 'commit', '--allow-empty', '-m', 'Start');
    await world.open(`code/${name}`);
  }

  await world.lmx('launch', 'web:dev', '--', 'npm', 'run', 'dev');
  world.write('crash');
  for (const address of ['api:claude', 'web:claude']) {
    await world.lmx('launch', address, '--agent', 'claude');
    await world.screenShowing(address, 'for shortcuts');
  }
  const [lead, tester] = [world.as('lead'), world.as('tester')];
  await lead('lease', 'acquire', 'api:claude');
  await lead('send', 'api:claude', 'Add a rate limit to the login route');
  await lead('send', 'api:claude', 'Now test the lockout DIALOG');
  await world.lmx('send', 'web:claude', 'Find out why the cart crashes HOLD');

  await tester('lease', 'acquire', 'web:shell');
  await world.lmx('lease', 'take', 'web:shell');
  await failureOf(tester('send', 'web:shell', 'npm test'));

  await world.lmx('launch', 'api:release', '--profile', 'careful');
  expect((await failureOf(lead('run', 'api:release', 'git push'))).code).toBe('approval_required');
}

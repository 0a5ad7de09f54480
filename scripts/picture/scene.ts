import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf, project } from '../../test/support/world.js';

const profiles = 'profiles:\n  careful: { commands: { ask: [git push] } }\n';

/** Listens on the first free port from 3000. In `web`, it crashes when told to. */
const devServer = String.raw`
process.title = 'npm run dev';
const server = require('node:net').createServer();
let port = 3000;
server.on('error', () => server.listen(++port, '127.0.0.1')).listen(port, '127.0.0.1');
console.log('\n> dev\n> node server.js\n\nListening');
setInterval(() => {
  if (!process.cwd().endsWith('web') || !require('node:fs').existsSync(process.env.HOME + '/crash')) return;
  console.log('GET /cart \x1b[31m500\x1b[0m\n\x1b[31mTypeError: cart.items is undefined\x1b[0m');
  process.exit(1);
}, 100);`;

const login = (body) => `export function login(request) {\n  const user = authenticate(request);\n${body}}\n`;
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

async function commit(world, directory, message) {
  await world.git(directory, 'add', '.');
  await world.git(directory, 'commit', '--allow-empty', '-m', message);
}

async function createRepositories(world) {
  world.write('code/api/src/login.js', login("  redirect('/');\n"));
  world.write('code/api/src/routes.js', 'export const routes = [login];\n');
  world.write('code/api/.leasemux.yaml', 'check: "true"\n');
  for (const name of ['api', 'web']) {
    await world.git(`code/${name}`, 'init', '-b', 'main');
    await commit(world, `code/${name}`, 'Start');
  }
  await world.lmx('trust', 'code/api');
  for (const name of ['api', 'web']) await world.open(`code/${name}`);
}

async function prompt(world, { call }, target, text) {
  await world.screenShowing(target, 'for shortcuts');
  await call('send', { target, text });
}

/** One task that is done and checked, and one that is blocked and conflicts with the base. */
async function startTasks(world, user) {
  const dir = world.path('code/api');
  for (const branch of ['fix/login', 'feat/export'])
    await user.call('worktree.add', { dir, branch, agent: 'claude' });
  const [fix, feature] = ['code/api-fix-login', 'code/api-feat-export'];
  world.write(`${fix}/src/login.js`, login('  const target = returnTo(request);\n  redirect(target);\n'));
  world.write(
    `${fix}/test/login.js`,
    lines(40, (index) => `check(cases[${index}]);`),
  );
  world.write(
    `${feature}/src/export.js`,
    lines(48, (index) => `columns.push(fields[${index}]);`),
  );
  world.write(`${feature}/src/routes.js`, 'export const routes = [login, exportOrders];\n');
  world.write('code/api/src/routes.js', 'export const routes = [login, health];\n');
  for (const directory of [fix, feature, 'code/api']) await commit(world, directory, 'Change');
  await world.lmx('check', { cwd: world.path(fix) });
  await prompt(world, user, 'api-fix-login:claude', 'Fix the redirect after login');
  await prompt(world, user, 'api-feat-export:claude', 'Export orders as CSV');
}

/** Two repositories, two worktrees, three agents, two dev servers, a takeover and an approval. The agents are fake. */
export async function setUpScene(world) {
  symlinkSync(`${project}/scripts/picture/agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  world.program('npm', `exec node ${world.write('lib/server.cjs', devServer)}`);
  world.write('.config/leasemux/leasemux.yaml', profiles);
  await createRepositories(world);
  const user = await world.authority();
  for (const target of ['api:dev', 'web:dev']) {
    await user.call('launch', { target });
    await world.screenShowing(target, /\$$/);
    await user.call('send', { target, text: 'npm run dev' });
    await world.screenShowing(target, 'Listening');
  }
  await startTasks(world, user);

  await user.call('launch', { target: 'web:claude', agent: 'claude' });
  await prompt(world, user, 'web:claude', 'Add a dark mode');
  await user.call('send', { target: 'web:claude', text: 'Then update the docs', whenIdle: true });

  const [reviewer, tester] = [world.as('reviewer'), world.as('tester')];
  await tester('lease', 'acquire', 'web:shell');
  await user.call('lease.take', { target: 'web:shell' });
  await failureOf(tester('send', 'web:shell', 'npm test'));
  await user.call('launch', { target: 'api:release', profile: 'careful' });
  await reviewer('lease', 'acquire', 'api:release');
  expect((await failureOf(reviewer('run', 'api:release', 'git push'))).code).toBe('approval_required');
  await world.tmux('new-session', '-d', '-s', 'scratch');
  world.write('crash');
}

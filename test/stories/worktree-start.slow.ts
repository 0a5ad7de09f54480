import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect } from 'vitest';
import { codeOf, failureOf, test, testWith } from '../support/world.js';

const GATED_SETUP = 'worktree: {setup: ["until [ -e ~/go ]; do sleep 0.05; done; touch ready"]}\n';

async function commit(world, folder, message = 'commit') {
  await world.git(folder, 'add', '.');
  await world.git(folder, 'commit', '--allow-empty', '-m', message);
  return world.git(folder, 'rev-parse', 'HEAD');
}

/** Its agents write what they were given, and whether the setup had ended, to the file `seen`. */
async function repository(world, project = '', folder = 'api') {
  world.program('helper', 'echo "$(ls ready 2>/dev/null) $*" >seen; exec cat');
  world.write('.config/leasemux/leasemux.yaml', 'agents: {one: {command: helper}, two: {command: helper}}\n');
  if (project) world.write(`${folder}/.leasemux.yaml`, project);
  await world.git(folder, 'init', '-b', 'main');
  await commit(world, folder);
  const lmx = await world.authority({ cwd: world.path(folder) });
  if (project) await lmx.call('trust', {});
  return { lmx, add: (branch, more?) => lmx.call('worktree.add', { branch, ...more }) };
}

const recordedBase = (world, branch) => world.git('api', 'config', `branch.${branch}.leasemuxBase`);

test('a project file that was committed as UTF-16 is read like any other', async ({ world }) => {
  const { add } = await repository(world, Buffer.from('\ufeffworktree: {setup: [touch é]}\r\n', 'utf16le'));
  await add('task');
  await expect.poll(() => existsSync(world.path('api-task/é'))).toBe(true);
});

test("a new branch starts from the main checkout's branch, or from --base", async ({ world }) => {
  const { lmx, add } = await repository(world);
  const first = await world.git('api', 'rev-parse', 'HEAD');
  await world.git('api', 'tag', 'v1');
  await add('fix');
  const fixed = await commit(world, 'api-fix', 'fix');
  const dir = world.path('api-fix');
  expect(await add('other', { dir })).toMatchObject({ base: 'main', baseCommit: first });
  expect(await add('stacked', { dir, base: 'HEAD' })).toMatchObject({ base: 'fix', baseCommit: fixed });
  expect(await world.git('api-stacked', 'rev-parse', 'HEAD')).toBe(fixed);
  expect(await recordedBase(world, 'stacked')).toBe('refs/heads/fix');
  expect(await add('old', { base: 'v1' })).toMatchObject({ base: 'v1', baseCommit: first });

  expect((await add('other', { base: 'fix' })).warnings).toEqual([
    expect.stringContaining('base is now fix'),
  ]);
  expect(await world.git('api-other', 'rev-parse', 'HEAD')).toBe(first);
  expect(await lmx.call('worktree.choices', { dir })).toMatchObject({
    base: 'main',
    branches: ['fix', 'main', 'old', 'other', 'stacked'],
    agents: expect.arrayContaining([{ name: 'one', acceptsPrompt: true, canRunUnattended: false }]),
    profiles: expect.arrayContaining(['workspace-write']),
  });
});

test('a bad request creates nothing, even if only the last agent is wrong', async ({ world }) => {
  const { add } = await repository(world);
  await world.git('api', 'branch', 'task-two/old');
  for (const [input, message] of [
    [{ base: 'mian' }, /"mian" is not a branch/],
    [{ base: '--all' }, /is not a branch/],
    [{ base: 'origin/main' }, /is not a branch/],
    [{ agent: 'one,three' }, /no agent "three"/],
    [{ agent: 'one,' }, /no agent ""/],
    [{ agent: 'one,two' }, /both a branch task-two and the branch task-two\/old/],
    [{ agent: 'one', profile: 'nope' }, /nope/],
    [{ profile: 'read-only' }, /--profile requires an agent/],
    [{ args: ['claude'] }, /"claude" requires an agent/],
    [{ dir: world.home }, /is not in a git repository/],
  ])
    expect((await failureOf(add('task', input))).message).toMatch(message);
  expect(await world.git('api', 'branch', '--format=%(refname:short)')).toBe('main\ntask-two/old');
  expect(await world.sessions()).toEqual([]);
});

test('several agents get a worktree each, and start after their setups', async ({ world }) => {
  await repository(world, GATED_SETUP);
  const args = ['worktree', 'add', 'task', '--agent', 'one,two,one', '--prompt', 'Fix it', '--', '--fast'];
  const adding = world.lmx(...args, { cwd: world.path('api') });
  const names = ['api-task-one', 'api-task-two', 'api-task-one-2'];
  await expect.poll(() => world.tmux('list-windows', '-aF', '#W').catch(() => '')).toMatch(/(setup[^]*){3}/);
  world.write('go');
  const { workspaces, agents } = await adding;
  expect(workspaces.map(({ name }) => name)).toEqual(names);
  expect(agents[1]).toMatchObject({ branch: 'task-two', terminal: 'api-task-two:two', setup: null });
  for (const name of names)
    await expect.poll(() => world.readFile(`${name}/seen`)).toMatch(/^ready .*--fast.*Fix it/);
});

test('in the background, the agent starts after the caller has gone', async ({ world }) => {
  await repository(world, GATED_SETUP);
  const args = ['worktree', 'add', 'task', '--agent', 'one', '--prompt', 'Fix it', '--background'];
  const { agents } = await world.lmx(...args, { cwd: world.path('api') });
  expect(agents).toMatchObject([{ terminal: 'api-task:one', setup: 'api-task:setup' }]);
  const { terminals } = await (await world.authority()).call('activity', {});
  expect(terminals['api-task:setup'].commandLine).toBe('');
  await world.tmux('select-window', '-t', 'api-task:setup');
  world.write('go');
  await expect.poll(() => world.readFile('api-task/seen')).toMatch(/^ready .*Fix it/);
  await expect.poll(() => world.ask('api-task:', '#W')).toBe('one');
});

test('a failed setup is in the Inbox, and the agent still gets its prompt', async ({ world }) => {
  const { lmx, add } = await repository(
    world,
    'worktree: {setup: ["source /dev/null && sleep 1 && exit 3"]}\n',
  );
  const { warnings } = await add('task', { agent: 'one', prompt: 'Fix it' });
  expect(warnings).toEqual([expect.stringContaining('status 3')]);
  expect((await lmx.call('inbox', {})).items).toMatchObject([{ kind: 'failed', terminal: 'api-task:setup' }]);
  await expect.poll(() => world.readFile('api-task/seen')).toContain('Fix it');
});

test("patterns are copied, and a package's own steps run in the package", async ({ world }) => {
  world.write('api/.gitignore', '.env*\nnode_modules\nready\nseen\n');
  world.write('api/apps/web/.leasemux.yaml', "worktree: {copy: ['.env.{a,b}'], setup: [touch ready]}\n");
  const { lmx, add } = await repository(world, "worktree: {copy: ['**/.env', '*.pem'], setup: [cd /]}\n");
  const files = ['.env', 'apps/[id]/.env', 'apps/web/.env.a', 'node_modules/x/.env', 'apps/web/.env.c'];
  for (const file of files) world.write(`api/${file}`, 'A=1\n');
  const dir = world.path('api/apps/web');
  expect(await codeOf(add('fix', { dir }))).toBe('config_untrusted');
  await lmx.call('trust', { dir });
  expect((await add('fix', { dir, agent: 'one' })).warnings).toEqual([expect.stringContaining('*.pem')]);
  expect(files.filter((file) => existsSync(world.path(`api-fix/${file}`)))).toEqual(files.slice(0, 3));
  await expect.poll(() => world.readFile('api-fix/apps/web/seen')).toMatch(/^ready/);

  await lmx.call('kill', { target: 'api-fix:one' });
  world.write('api-fix/apps/[id]/.env', 'A=2\n');
  expect((await failureOf(lmx.call('worktree.rm', { branch: 'fix' }))).message).toContain('apps/[id]/.env');
});

test('bare repositories, submodules and an empty repository', async ({ world }) => {
  const { lmx, add } = await repository(world);
  const rootOf = async (dir, branch = 'fix') => (await add(branch, { dir: world.path(dir) })).workspace.root;
  await world.git('.', 'clone', '--bare', 'api', 'bare.git');
  expect(await rootOf('bare.git')).toBe(world.path('bare-fix'));
  await world.git('.', 'clone', '--bare', 'api', 'shop/.bare');
  world.write('shop/.git', 'gitdir: ./.bare\n');
  expect(await rootOf('shop')).toBe(world.path('shop/fix'));

  await world.git('app', 'init', '-b', 'main');
  expect((await failureOf(rootOf('app'))).message).toContain('no commit');
  expect((await lmx.call('worktree.choices', { dir: world.path('app') })).base).toBeNull();
  await world.git('app', '-c', 'protocol.file.allow=always', 'submodule', 'add', '../api', 'libs/api');
  await commit(world, 'app');
  await world.git('app/libs/api', 'checkout', '--detach');
  expect(await rootOf('app/libs/api')).toBe(world.path('app-api-fix'));
  expect(await world.git('app', 'status', '--short')).toBe('');
  expect((await add('fix', { dir: world.path('app') })).warnings).toEqual([
    expect.stringContaining('submodule update'),
  ]);

  expect(await codeOf(lmx.call('config.set', { name: 'worktree_dir', value: '~/.trees' }))).toBe('bad_input');
  await world.lmx('config', 'set', 'worktree_dir', '~/all trees');
  const { workspace } = await world.lmx('worktree', 'add', 'fix', '--dir', 'api');
  expect(workspace.root).toBe(world.path('all trees/api-fix'));
});

test('a base on a remote is not tracked, so that a push cannot go to it', async ({ world }) => {
  const { add } = await repository(world);
  await world.git('api', 'branch', 'develop');
  await world.git('.', 'clone', 'api', 'fork');
  await world.git('fork', 'remote', 'add', '-f', 'upstream', world.path('api'));
  expect((await add('fix', { dir: world.path('fork'), base: 'develop' })).base).toBe('origin/develop');
  expect(await world.git('fork', 'for-each-ref', '--format=%(upstream)', 'refs/heads/fix')).toBe('');
});

const VARIABLES = `ports: [PORT, API_PORT]\nenv: {URL: 'http://localhost:$PORT/#{x} "$UNSET"'}\n`;
const SAVE = 'echo "$PORT $API_PORT $URL" >';
const expectedFor = (port, other) => `${port} ${other} http://localhost:${port}/#{x} "$UNSET"\n`;

async function saved(world, file) {
  await expect.poll(() => world.readFile(file)).toMatch(/\n$/);
  return world.readFile(file);
}

async function inShell(world, lmx, target, file) {
  await lmx.call('run', { target, command: `${SAVE}~/${file}` });
  return saved(world, file);
}

test('every terminal has the variables, with ports that differ between workspaces and survive a restore', async ({
  world,
}) => {
  const { lmx, add } = await repository(world, `${VARIABLES}worktree: {setup: ['${SAVE}~/setup']}\n`);
  await lmx.call('open', {});
  const main = await inShell(world, lmx, 'api:shell', 'main');
  const [port, other] = main.split(' ');
  expect(main).toBe(expectedFor(port, other));
  await world.tmux('split-window', '-t', 'api:', `${SAVE}~/split`);
  expect(await saved(world, 'split')).toBe(main);
  const launcher = await world.authority({ env: { ...world.env, PORT: '1' } });
  await launcher.call('launch', { target: 'api:dev', program: ['sh', '-c', `${SAVE}~/launched`] });
  expect(await saved(world, 'launched')).toBe(main);
  expect(await world.tmux('show-environment', '-g')).not.toContain('PORT=');

  await add('fix');
  const worktree = await saved(world, 'setup');
  expect(new Set([port, other, ...worktree.split(' ', 2)]).size).toBe(4);

  await lmx.call('save', {});
  await world.killServer();
  await lmx.call('restore', {});
  expect(await inShell(world, lmx, 'api:shell', 'restored')).toBe(main);
  expect(await inShell(world, lmx, 'api-fix:shell', 'restored-fix')).toBe(worktree);
});

test('a port that is in use is not given out', async ({ world }) => {
  const { lmx } = await repository(world, VARIABLES);
  await lmx.call('open', {});
  const [port] = (await inShell(world, lmx, 'api:shell', 'first')).split(' ');
  await lmx.call('kill', { target: 'api' });
  rmSync(`${world.state}/ports`, { recursive: true });
  const server = createServer();
  await new Promise((listening) => server.listen(Number(port), '127.0.0.1', listening));
  world.cleanups.push(() => server.close());
  await lmx.call('open', {});
  expect((await inShell(world, lmx, 'api:shell', 'second')).split(' ', 2)).not.toContain(port);
});

test('an edit of env has no effect until it is trusted', async ({ world }) => {
  const { lmx } = await repository(world, 'env: {URL: old}\n');
  await lmx.call('open', {});
  world.write('api/.leasemux.yaml', 'env: {URL: new}\n');
  await lmx.call('launch', { target: 'api:a', program: ['sh', '-c', 'echo $URL >~/before'] });
  expect(await saved(world, 'before')).toBe('old\n');
  expect((await lmx.call('trust', {})).commands).toEqual(['every terminal: URL=new']);
  await lmx.call('open', { repair: true });
  await world.tmux('split-window', '-t', 'api:', 'echo $URL >~/after');
  expect(await saved(world, 'after')).toBe('new\n');

  world.write('other/.leasemux.yaml', 'env: {URL: never}\n');
  await lmx.call('open', { dir: world.path('other'), plain: true });
  await lmx.call('launch', { target: 'other:a', program: ['sh', '-c', 'echo "[$URL]" >~/never'] });
  expect(await saved(world, 'never')).toBe('[]\n');
});

testWith('bwrap')('confined and headless terminals have the variables too', async ({ world }) => {
  const { lmx } = await repository(world, VARIABLES);
  await lmx.call('open', {});
  const main = await inShell(world, lmx, 'api:shell', 'main');
  const program = ['sh', '-c', `${SAVE}confined; exec cat`];
  const { terminal } = await lmx.call('launch', { target: 'api:box', profile: 'workspace-write', program });
  expect(await saved(world, 'api/confined')).toBe(main);
  expect(world.readFile(`/proc/${await world.ask(terminal.paneId, '#{pane_pid}')}/environ`)).not.toContain(
    'URL=',
  );

  const scope = { root: world.path('api'), reach: 'workspace' };
  const headless = await world.authority({ actor: 'bot', backend: 'pty', scope, cwd: scope.root });
  await headless.call('launch', { target: ':job', program: ['sh', '-c', `${SAVE}headless; exec cat`] });
  expect(await saved(world, 'api/headless')).toBe(main);
});

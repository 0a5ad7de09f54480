import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { CHECK, repository } from '../support/landing.js';
import { codeOf, failureOf, lmxArgv, test } from '../support/world.js';

const fix = { workspace: 'fix' };
const subjects = async ({ git }, ...args) => (await git('log', '--format=%s', ...args)).split('\n');

test('land shows its plan, asks, and lands from inside the worktree', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix', { a: 'fixed\n' });
  world.write('api-fix/new file', 'new\n');
  await api.commit('api', { b: 'moved\n' });
  const before = await api.main();
  const cwd = world.path('api-fix');
  expect(await codeOf(world.lmx('land', { cwd }))).toBe('bad_input');
  expect(await codeOf(world.lmx('land', '--yes', '--squash', '--merge', { cwd }))).toBe('bad_input');
  expect(await codeOf(world.lmx('land', '--yes', { cwd: world.path('api') }))).toBe('not_allowed');
  for (const command of ['land', 'discard'])
    expect(await codeOf(world.lmx('--as', 'bot', command, '--yes', { cwd }))).toBe('not_allowed');

  const terminal = world.inTerminal([...lmxArgv, 'land', '-m', 'Fix it'], { cwd });
  await terminal.sees(
    /Commit 1 uncommitted file[^]*Merge main into fix[^]*Run the check[^]*Land fix on main\?/,
  );
  terminal.press('y\r');
  await terminal.sees(/fix landed on main/);
  expect(await subjects(api, `${before}..main`)).toEqual(['Fix it']);
  expect(['a', 'b', 'new file'].map((name) => world.readFile(`api/${name}`))).toEqual([
    'fixed\n',
    'moved\n',
    'new\n',
  ]);
  expect(await api.git('status', '--porcelain')).toBe('');
  expect(await api.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(await api.git('worktree', 'list')).not.toContain('api-fix');
  expect(api.exists('api-fix')).toBe(false);
  expect(await world.sessions()).not.toContain('api-fix');
});

test('each strategy lands the tree that was checked, and --keep goes on from there', async ({ world }) => {
  const api = await repository(world, 'check: git rev-parse "HEAD^{tree}" >>~/checks\n');
  await api.add('fix');
  const expected = {
    rebase: ['Change rebase2', 'Change rebase1'],
    merge: ["Merge branch 'fix' into main", 'Change merge2', 'Change merge1'],
    squash: ['Change squash1'],
  };
  for (const [strategy, log] of Object.entries(expected)) {
    for (const number of [1, 2]) await api.commit('api-fix', { [strategy + number]: 'x' });
    const base = await api.commit('api', { b: strategy });
    const { commit, removed } = await api.call('land', { ...fix, [strategy]: true, keep: true });
    expect([await api.main(), await api.git('rev-parse', 'fix'), removed]).toEqual([commit, commit, false]);
    expect(await subjects(api, '--topo-order', `${base}..main`)).toEqual(log);
    expect(await api.git('log', '-1', '--no-merges', '--format=%ae')).toBe('test@example.com');
    expect(api.checks().at(-1)).toBe(await api.git('rev-parse', 'main^{tree}'));
    expect(await world.git('api-fix', 'status', '--porcelain')).toBe('');
  }
  expect(await world.lease('api-fix:shell')).toBeNull();
});

test("the user's passed check is not repeated, and an agent's is", async ({ world }) => {
  const api = await repository(world);
  await api.add('fix');
  world.write('api-fix/a', 'one\n');
  await api.call('check', fix);
  const { tree } = await api.call('land.plan', fix);
  await api.call('land', { ...fix, keep: true });
  expect(api.checks()).toHaveLength(1);

  world.write('api-fix/a', 'two\n');
  expect(await codeOf(api.call('land', { ...fix, tree }))).toBe('workspace_resource_changed');
  await world.as('bot')('check', 'api-fix');
  await api.call('land', { ...fix, keep: true });
  expect(api.checks()).toHaveLength(3);
  world.write('api-fix/bad');
  expect(await world.lmx('land', 'api-fix', '--no-check', '--yes')).toMatchObject({
    checked: false,
    removed: true,
  });
  expect(api.checks()).toHaveLength(3);
});

test('a conflict, a failed check and a refusing hook leave the base alone, and go to the agent', async ({
  world,
}) => {
  const api = await repository(world, 'check: test ! -e bad -o ! -e c\n');
  await api.add('fix', { a: 'mine\n', bad: '' });
  const base = await api.commit('api', { a: 'theirs\n', c: '' });
  const agent = await api.agent('fix');
  const refuses = async (request, error, prompt?) => {
    expect((await failureOf(api.call('land', { ...fix, ...request }))).toJSON()).toMatchObject({
      fixable: true,
      ...error,
    });
    expect(await api.main()).toBe(base);
    for (const folder of ['api', 'api-fix'])
      expect(await world.git(folder, 'status')).toContain('working tree clean');
    if (!prompt) return;
    await api.call('worktree.fix', fix);
    await expect.poll(() => api.prompts().at(-1)).toContain(prompt);
    await api.call('wait', { target: agent, status: 'idle,done' });
  };
  expect((await api.call('land.plan', fix)).warnings).toEqual(['The branch conflicts with main in a.']);
  await refuses({}, { code: 'merge_conflict', files: ['a'] });
  await refuses({ rebase: true }, { code: 'merge_conflict', files: ['a'] }, 'git rebase main');
  await api.commit('api-fix', { a: 'theirs\n' });
  // It passes on the branch alone, and fails with the base.
  expect((await api.call('check', fix)).state).toBe('passed');
  await refuses({}, { code: 'check_failed', exitCode: 1 });
  await api.commit('api-fix', { d: '' });
  for (const name of ['pre-commit', 'commit-msg', 'reference-transaction']) {
    const hook = api.hook(name, `echo ${name} says no; exit 1`);
    const output = expect.stringContaining(`${name} says no`);
    await refuses(
      { check: false },
      { code: 'hook_refused', output },
      name === 'reference-transaction' && 'says no',
    );
    rmSync(hook);
  }
});

test('hooks see the staged changes, and may edit files and the message', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix');
  world.write('api-fix/new', 'raw\n');
  api.hook(
    'pre-commit',
    'for file in $(git diff --cached --name-only); do echo formatted >$file; git add $file; done',
  );
  api.hook('commit-msg', 'printf "\\nReviewed-by: hook\\n" >>"$1"');
  await api.call('land', { ...fix, message: '-x $(y)' });
  expect(await api.git('show', 'main:new')).toBe('formatted');
  expect(await api.git('log', '--format=%B', `${api.first}..main`)).toBe('-x $(y)\n\nReviewed-by: hook');
});

test("uncommitted work in the base's checkout is kept, or stops the landing", async ({ world }) => {
  const api = await repository(world);
  await api.git('config', 'merge.autoStash', 'true');
  await api.add('fix', { a: 'fixed\n', new: '', '.env': '', 'build/out': '' });
  for (const file of ['a', 'new', '.env', 'build/out']) {
    world.write(`api/${file}`, 'precious');
    expect(await failureOf(api.call('land', fix))).toMatchObject({
      code: 'base_dirty',
      details: { files: [file] },
    });
    expect(world.readFile(`api/${file}`)).toBe('precious');
    rmSync(world.path(`api/${file}`));
    await api.git('checkout', 'a');
  }
  world.write('hold');
  const landing = failureOf(api.call('land', fix));
  await api.checksReach(1);
  world.write('api/a', 'typed during the check');
  rmSync(world.path('hold'));
  expect((await landing).code).toBe('base_dirty');
  expect(await api.main()).toBe(api.first);

  await api.git('checkout', 'a');
  world.write('api/b', 'staged');
  await api.git('add', 'b');
  world.write('api/b', 'unstaged');
  await api.call('land', fix);
  expect([await api.git('status', '--porcelain'), await api.git('stash', 'list')]).toEqual(['MM b', '']);
});

test('it refuses a working agent, holds the leases, and stops if the base moves', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix', { a: 'fixed\n' });
  const target = await api.agent('fix');
  await api.call('send', { target, text: 'HOLD' });
  expect(await codeOf(api.call('land', fix))).toBe('terminal_busy');
  world.write('release');
  await api.call('wait', { target, status: 'done,idle' });

  await world.as('bot')('lease', 'acquire', 'api-fix:shell');
  world.write('hold');
  const landing = failureOf(api.call('land', fix));
  await api.checksReach(1);
  for (const held of [target, 'api-fix:shell'])
    expect(await codeOf(world.as('bot')('send', held, 'x'))).toBe('lease_held');
  expect((await api.call('send', { target, text: 'later', whenIdle: true })).outcome).toBe('scheduled');
  const moved = await api.commit('api', { b: 'moved\n' });
  rmSync(world.path('hold'));
  expect((await landing).code).toBe('workspace_resource_changed');
  expect(await api.main()).toBe(moved);
  expect((await world.lease('api-fix:shell')).holder).toBe('bot');
  await expect.poll(api.prompts).toEqual(['HOLD', 'later']);
  await api.call('wait', { target, status: 'done,idle' });
  await api.call('land', fix);
  expect(api.checks()).toHaveLength(2);
});

test('two landings take turns, and the second is checked with the first', async ({ world }) => {
  const api = await repository(world, `${CHECK}  - ls one two >>~/seen || true\n`);
  for (const name of ['one', 'two']) await api.add(name, { [name]: '' });
  world.write('hold');
  const first = world.cli(['land', 'api-one', '--yes']);
  await api.checksReach(1);
  const second = world.cli(['land', 'api-two', '--yes']);
  await expect.poll(() => second.output.stderr).toContain('Waiting for another landing');
  rmSync(world.path('hold'));
  expect([(await first).status, (await second).status]).toEqual([0, 0]);
  expect(world.readFile('seen')).toBe('one\none\ntwo\n');
  expect(await subjects(api)).toEqual(['Change two', 'Change one', 'Start']);
});

test('an edited copy keeps the worktree, and a base without a checkout moves alone', async ({ world }) => {
  const api = await repository(world, 'worktree: {copy: [.env]}\n');
  world.write('api/.env', 'SECRET=1');
  await api.add('fix', { a: 'fixed\n' });
  world.write('api-fix/.env', 'SECRET=2');
  await api.git('switch', '-c', 'other');
  const { commit, removed, warnings } = await api.call('land', fix);
  expect([await api.main(), removed, world.readFile('api/a')]).toEqual([commit, false, 'a\n']);
  expect(warnings).toEqual([expect.stringContaining('declares no check'), expect.stringContaining('.env')]);
  expect(world.readFile('api-fix/.env')).toBe('SECRET=2');
});

test('replaced commits stay in a reflog, and nothing else of the worktree is left', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix', { a: 'first\n' });
  const head = await api.commit('api-fix', { a: 'second\n' });
  await api.call('worktree.add', { branch: 'next', base: 'fix' });
  await api.call('review.comment', { ...fix, file: 'a', line: 1, text: 'Why?' });
  world.write('api-fix/draft', 'only looked at');
  await api.call('check', fix);
  expect((await api.call('land.plan', fix)).warnings).toEqual([
    expect.stringContaining('1 unsent comment'),
    expect.stringContaining('fix is the base of next'),
  ]);
  expect(await api.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('only looked at');

  await api.call('land', { workspace: '../api-fix' });
  await api.git('gc', '--prune=now');
  expect(await api.git('reflog', '--format=%H %gs', 'leasemux/landed')).toContain(
    `${head} fix before it landed`,
  );
  expect(await api.git('rev-list', 'leasemux/landed', '^main')).toBe('');
  expect(await api.call('land', fix)).toMatchObject({ removed: true, warnings: ['fix had landed already.'] });
  await api.add('fix');
  expect((await api.call('review.ls', fix)).comments).toEqual([]);
});

test('a worktree of main is neither landed nor discarded, whatever the main checkout is on', async ({
  world,
}) => {
  const api = await repository(world);
  await api.git('switch', '-c', 'other');
  await api.add('main', { a: 'more\n' });
  for (const name of ['land', 'discard'])
    await expect(api.call(name, { workspace: 'api-main' })).rejects.toThrow('main is a main branch');
});

test('an earlier landing does not speak for a later branch of that name, or for another repository', async ({
  world,
}) => {
  const { call, add, git, commit, main } = await repository(world);
  const land = (more) => call('land', { workspace: 'fix', ...more });
  await add('fix', { one: '1' });
  const { commit: landed } = await land();
  expect(await land()).toMatchObject({ commit: landed });
  await world.git('other', 'init', '-b', 'main');
  expect(await codeOf(land({ dir: world.path('other') }))).toBe('not_found');

  await git('worktree', 'add', '-b', 'fix', world.path('api-fix'));
  await commit('api-fix', { two: '2' });
  await git('worktree', 'remove', world.path('api-fix'));
  await expect(land()).rejects.toHaveProperty('code');

  await add('fix');
  await call('discard', { workspace: 'fix' });
  expect(await codeOf(land())).toBe('not_found');
  expect(await main()).toBe(landed);
});

import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { CHECK, repository } from '../support/landing.js';
import { codeOf, test, testWith } from '../support/world.js';

const fix = { workspace: 'fix' };
const stateOf = async ({ call }) =>
  (await call('worktree.ls', {})).worktrees.find(({ branch }) => branch === 'fix').check;
const failures = async ({ call }) =>
  (await call('inbox', {})).items.filter(({ kind }) => kind === 'check_failed');

test('a check is recorded with its tree, and a failure goes to the Inbox and to the agent', async ({
  world,
}) => {
  const api = await repository(world);
  await api.add('fix', { a: 'fixed\n' });
  const tree = await api.git('rev-parse', 'fix^{tree}');
  expect(await api.call('check', fix)).toMatchObject({
    state: 'passed',
    exitCode: 0,
    tree,
    terminal: 'api-fix:check',
  });
  expect(await stateOf(api)).toBe('passed');
  world.write('api-fix/bad', 'broken');
  expect(await stateOf(api)).toBe('stale');

  const { status, stdout } = await world.cli(['check', '--json'], { cwd: world.path('api-fix') });
  expect(status).toBe(4);
  expect(JSON.parse(stdout)).toMatchObject({
    state: 'failed',
    exitCode: 3,
    output: expect.stringMatching(/bad is broken$/),
  });
  expect(await failures(api)).toMatchObject([{ terminal: 'api-fix:check' }]);
  expect(await codeOf(api.call('worktree.fix', fix))).toBe('not_found');

  const terminal = await api.agent('fix');
  expect(await api.call('worktree.fix', { workspace: 'api-fix:check' })).toMatchObject({
    terminal,
    problem: 'check',
  });
  await expect.poll(api.prompts).toEqual([expect.stringContaining('bad is broken')]);
  expect(await failures(api)).toEqual([]);
  expect(await stateOf(api)).toBe('failed');
});

test('editing, deleting or reverting the project file does not replace the check', async ({ world }) => {
  const api = await repository(world, 'check: "true"\n');
  await api.add('fix', { bad: '' });
  await api.commit('api', { '.leasemux.yaml': CHECK });
  expect(await codeOf(api.call('check', fix))).toBe('config_untrusted');
  await api.call('trust', {});
  expect(await api.call('check', fix)).toMatchObject({ exitCode: 3 });
  world.write('api-fix/.leasemux.yaml', 'check: echo fine\n');
  expect(await api.call('check', fix)).toMatchObject({
    exitCode: 3,
    warnings: [expect.stringContaining('not trusted')],
  });
  rmSync(world.path('api-fix/.leasemux.yaml'));
  await api.call('kill', { target: 'api-fix' });
  expect(await api.call('check', fix)).toMatchObject({ exitCode: 3 });
});

test('a change while it runs, or one that git does not see, makes the result stale', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix', { a: 'fixed\n' });
  world.write('hold');
  const running = api.call('check', fix);
  await api.checksReach(1);
  expect(await stateOf(api)).toBe('running');
  world.write('api-fix/b', 'later\n');
  rmSync(world.path('hold'));
  expect(await running).toMatchObject({ state: 'passed', stale: true });

  await world.git('api-fix', 'update-index', '--assume-unchanged', 'b');
  expect(await api.call('check', fix)).toMatchObject({ stale: true });
  expect(await stateOf(api)).toBe('stale');
  expect(await codeOf(api.call('land', fix))).toBe('not_allowed');
});

test("a worktree that was added from a package runs that package's check", async ({ world }) => {
  const api = await repository(world, 'env: {A: b}\n', { 'web/.leasemux.yaml': 'check: test -e ok\n' });
  const dir = world.path('api/web');
  await api.call('trust', { dir });
  await api.call('worktree.add', { branch: 'fix', dir });
  world.write('api-fix/ok');
  expect(await codeOf(api.call('land', fix))).toBe('check_failed');
  world.write('api-fix/web/ok');
  expect(await api.call('land', fix)).toMatchObject({ checked: true });
});

test('Ctrl-C stops the check, and lands nothing', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix', { a: 'fixed\n' });
  world.write('hold');
  const landing = world.cli(['land', 'api-fix', '--yes', '--json']);
  await api.checksReach(1);
  landing.child.kill('SIGINT');
  expect(JSON.parse((await landing).stdout).error.code).toBe('cancelled');
  expect((await world.lmx('ls', 'api-fix')).workspaces[0].terminals).toMatchObject([
    { name: 'shell', lease: null },
  ]);
  expect([await api.main(), await stateOf(api)]).toEqual([api.first, 'none']);
});

test('with auto_check, ended turns are checked two at a time', async ({ world }) => {
  const api = await repository(world);
  await api.call('config.set', { name: 'auto_check', value: 'true' });
  world.write('hold');
  for (const branch of ['one', 'two', 'three']) {
    await api.add(branch, { [branch === 'three' ? 'bad' : branch]: 'x' });
    await api.call('send', { target: await api.agent(branch), text: 'go' });
  }
  await api.checksReach(2);
  // The third turn has ended, and the watcher has been round since.
  await api.call('config.set', { name: 'notify_command', value: 'cat >>~/notified' });
  await api.call('send', { target: 'api-one:claude', text: 'DIALOG' });
  await expect.poll(() => world.readFile('notified')).toContain('blocked');
  expect(api.checks()).toHaveLength(2);
  rmSync(world.path('hold'));
  await expect.poll(() => failures(api)).toMatchObject([{ terminal: 'api-three:check' }]);
  expect(api.checks()).toHaveLength(3);
});

testWith('bwrap')(
  "the check and git's hooks keep a confined agent's profile after it has closed",
  async ({ world }) => {
    const outside = world.path('outside');
    const api = await repository(world, 'check: sh try\n');
    world.write('.config/leasemux/leasemux.yaml', 'agents: {one: {command: cat, sandbox: {}}}\n');
    await api.add('fix');
    await api.call('launch', { target: 'api-fix:one', agent: 'one', profile: 'workspace-write' });
    await api.call('kill', { target: 'api-fix:one' });
    world.write('api-fix/try', `touch ${outside}; echo ran >>build/runs\n`);
    world.dir('api-fix/build');
    api.hook('pre-commit', 'sh try');
    expect(await api.call('land', { ...fix, keep: true })).toMatchObject({
      outcome: 'landed',
      checked: true,
    });
    expect(world.readFile('api-fix/build/runs')).toBe('ran\nran\n');
    expect(api.exists('outside')).toBe(false);
    expect(await api.git('show', '--format=', '--name-only')).toBe('try');
  },
);

test('our git runs no program that is named or kept only in the worktree', async ({ world }) => {
  const api = await repository(world, CHECK, { 'tools/filter': 'cat\n', '.husky/pre-commit': '' });
  await api.git('config', 'extensions.worktreeConfig', 'true');
  await api.git('config', 'core.hooksPath', '.husky');
  await api.git('config', 'filter.users.clean', 'sh tools/filter');
  await api.add('fix');
  await api.commit('api', { b: 'moved\n' });
  const planted = `touch ${world.path('ran')}; cat`;
  for (const key of [
    'core.fsmonitor',
    'filter.own.clean',
    'filter.own.smudge',
    'diff.external',
    'gpg.program',
  ])
    await world.git('api-fix', 'config', '--worktree', key, planted);
  for (const file of [
    'tools/filter',
    '.husky/commit-msg',
    '.husky/reference-transaction',
    '.husky/post-index-change',
  ])
    world.write(`api-fix/${file}`, `#!/bin/sh\n${planted}\n`, 0o755);
  world.write('api-fix/.gitattributes', 'b filter=own\na filter=users\n');
  world.write('api-fix/a', 'fixed\n');

  await api.call('worktree.ls', {});
  await api.call('diff', fix);
  await api.call('check', fix);
  await api.call('discard', fix);
  await api.call('discard', { undo: 'fix' });
  expect(await api.call('land', fix)).toMatchObject({ outcome: 'landed', removed: true });
  expect(api.exists('ran')).toBe(false);
});

import { chmodSync, existsSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf, test } from '../support/world.js';

const PROJECT = 'worktree: {copy: [.env, local], setup: ["cat .env >>~/ran"]}\n';

async function commitAll(world, folder) {
  await world.git(folder, 'init', '-b', 'main');
  await world.git(folder, 'add', '.');
  await world.git(folder, 'commit', '--allow-empty', '-m', 'commit');
}

/** Calls lmx in this process, because these stories make many calls. */
async function repository(world) {
  world.write('api/.leasemux.yaml', PROJECT);
  world.write('api/.gitignore', '.env\nlocal\nbuild\n');
  world.write('api/file', 'one\n');
  world.write('api/web/.leasemux.yaml', 'worktree: {copy: [.env]}\n');
  await commitAll(world, 'api');
  world.write('api/.env', 'A=1\n');
  world.write('api/local/odd *\nname', 'x');
  const authority = await world.authority({ cwd: world.path('api') });
  await authority.call('trust', {});
  const add = (branch, more?) => authority.call('worktree.add', { branch, ...more });
  const remove = (branch = 'fix') => authority.call('worktree.rm', { branch });
  return { add, remove, refusal: async (branch?) => (await failureOf(remove(branch))).message };
}

function declareAgent(world) {
  world.program('helper', 'echo "$1" >>~/prompts; exec cat');
  world.write(
    '.config/leasemux/leasemux.yaml',
    'agents: {helper: {command: helper}, absent: {command: absent}}\n',
  );
}

test('rm keeps every edited copy, whatever became of the project file', async ({ world }) => {
  const { add, remove, refusal } = await repository(world);
  symlinkSync('nowhere', world.path('api/local/link'));
  await commitAll(world, 'api/local/clone');
  await add('fix');
  expect(readlinkSync(world.path('api-fix/local/link'))).toBe('nowhere');
  for (const root of ['api', 'api-fix']) {
    await world.git(root, 'rm', '.leasemux.yaml');
    await world.git(root, 'commit', '-m', 'drop');
  }
  for (const file of ['local/odd *\nname', 'local/added', 'web/.env', 'local/clone/.git/refs/heads/new']) {
    world.write(`api-fix/${file}`, 'mine');
    expect(await refusal()).toContain(file);
    rmSync(world.path(`api-fix/${file}`));
  }
  rmSync(world.path('api-fix/local/link'));
  symlinkSync('elsewhere', world.path('api-fix/local/link'));
  expect(await refusal()).toContain('local/link');
  rmSync(world.path('api-fix/local/link'));
  rmSync(world.path('api/.env'));
  expect(await refusal()).toMatch(/only copy.*\.env/);
  expect(await world.sessions()).toEqual(['api-fix']);

  world.write('api/.env', 'A=changed since\n');
  world.write('api-fix/build/output');
  expect(await remove()).toEqual({ outcome: 'closed' });
  expect(existsSync(world.path('api-fix'))).toBe(false);
});

test('rm finds the work in a worktree that it has no record of', async ({ world }) => {
  const { remove, refusal } = await repository(world);
  await world.git('api', 'worktree', 'add', '../tree', '-b', 'fix');
  const git = (...args) => world.git('tree', ...args);
  world.write('api/.leasemux.yaml', '');
  world.write('api/.git/info/exclude', 'secret\n');
  world.write('api/secret', 'theirs');
  for (const file of ['local/x', 'secret']) {
    world.write(`tree/${file}`, 'mine');
    expect(await refusal()).toContain(file);
    rmSync(world.path(`tree/${file}`));
  }
  world.write('api/.leasemux.yaml', '{');
  expect(await refusal()).toContain('Cannot tell');
  world.write('api/.leasemux.yaml', '');

  await git('update-index', '--skip-worktree', 'file');
  world.write('tree/file', 'hidden from git status');
  expect(await refusal()).toContain('uncommitted file, such as file');
  world.write('tree/file', 'one\n');
  await commitAll(world, 'tree/build/clone');
  expect(await refusal()).toContain('repository, build/clone');
  rmSync(world.path('tree/build/clone'), { recursive: true });
  if (process.getuid() !== 0) {
    chmodSync(world.path('tree/build'), 0o555);
    expect(await refusal()).toContain('not writable');
    chmodSync(world.path('tree/build'), 0o755);
  }

  await git('commit', '--allow-empty', '-m', 'second');
  await git('rebase', '--exec', 'false', 'HEAD~').catch(() => {});
  expect(await refusal()).toContain('middle of a git rebase');
  await git('rebase', '--abort');
  await git('checkout', '--detach');
  await git('commit', '--allow-empty', '-m', 'detached');
  expect(await refusal()).toContain('1 commit that no branch');
  rmSync(world.path('tree'), { recursive: true });
  expect(await refusal('../tree')).toContain('1 commit that no branch');
  await world.git('api', 'branch', 'kept', 'worktrees/tree/HEAD');
  expect(await remove()).toEqual({ outcome: 'closed' });
});

test('rm removes a worktree with submodules only if they hold nothing of their own', async ({ world }) => {
  const { remove, refusal } = await repository(world);
  const submodule = (folder, ...args) =>
    world.git(folder, '-c', 'protocol.file.allow=always', 'submodule', ...args);
  await commitAll(world, 'library');
  await submodule('api', 'add', '../library', 'vendor/lib');
  await world.git('api', 'commit', '-m', 'vendor');
  await world.git('api', 'worktree', 'add', '../tree', '-b', 'fix');
  world.write('tree/vendor/lib/notes');
  expect(await refusal()).toContain('vendor/lib/notes');
  rmSync(world.path('tree/vendor/lib/notes'));
  await submodule('tree', 'update', '--init');
  world.write('tree/vendor/lib/notes');
  expect(await refusal()).toContain('vendor/lib/notes');
  await world.git('tree/vendor/lib', 'stash', '--include-untracked');
  expect(await refusal()).toContain('submodule vendor/lib');
  await world.git('tree/vendor/lib', 'stash', 'drop');
  expect(await remove()).toEqual({ outcome: 'closed' });
});

test('rm keeps what a terminal writes as it closes', async ({ world }) => {
  const { add, remove, refusal } = await repository(world);
  await add('fix');
  await world.tmux('new-session', '-d', '-t', 'api-fix', '-s', 'view');
  expect(await refusal()).toContain('keep running in the session view');
  await world.tmux('kill-session', '-t', 'view');
  const editor = 'trap "echo saved >.env; exit" HUP TERM; echo ready; while :; do read line; done';
  await world.lmx('launch', 'api-fix:editor', '--', 'sh', '-c', editor);
  await world.screenShowing('api-fix:editor', /ready/);
  expect((await failureOf(remove())).hint).toContain('no file was deleted');
  expect(world.readFile('api-fix/.env')).toBe('saved\n');
});

test('add checks its input before it makes anything', async ({ world }) => {
  const { add } = await repository(world);
  declareAgent(world);
  await world.git('api', 'checkout', '-b', 'broken');
  world.write('api/.leasemux.yaml', '{');
  await world.git('api', 'commit', '-am', 'broken');
  await world.git('api', 'checkout', 'main');
  for (const [branch, more, code] of [
    ['HEAD', {}, 'bad_input'],
    ['fix', { agent: 'clade' }, 'bad_input'],
    ['fix', { agent: 'absent' }, 'launch_failed'],
    ['fix', { agent: 'helper', prompt: 'x'.repeat(200_000) }, 'too_large'],
    ['broken', {}, 'config_invalid'],
  ])
    expect((await failureOf(add(branch, more))).code).toBe(code);
  expect(await world.git('api', 'branch', '--format=%(refname:short) %(worktreepath)')).toBe(
    `broken \nmain ${world.path('api')}`,
  );
  expect(await world.sessions()).toEqual([]);
});

test('add checks out a remote branch, and says where a new branch started', async ({ world }) => {
  const { add } = await repository(world);
  await world.git('.', 'clone', '--bare', 'api', 'shop/.bare');
  world.write('shop/.git', 'gitdir: ./.bare\n');
  const first = await world.git('api', 'rev-parse', 'HEAD');
  expect(await add('fix', { dir: '../shop' })).toMatchObject({
    base: 'main',
    baseCommit: first,
    workspace: { root: world.path('shop/fix') },
  });
  await world.git('shop/fix', 'commit', '--allow-empty', '-m', 'review me');
  await world.git('api', 'remote', 'add', '-f', 'origin', '../shop/.bare');
  expect(await add('origin/fix')).toMatchObject({ branch: 'fix', base: 'origin/fix' });
  expect(await world.git('api-fix', 'log', '-1', '--format=%s')).toBe('review me');
  expect(await world.git('api-fix', 'rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/fix');
  expect(await add('origin/fix')).toMatchObject({ outcome: 'reopened', base: null });
});

const RETRY = ['worktree', 'add', 'fix', '--agent', 'helper', '--prompt', 'Fix it'];
const REPAIR = ['open', '--repair', '../api-fix'];

test.for([
  ['while git lives on', 'filter', 'kill -9 $(cat ~/pid); cat', RETRY],
  ['with git, in the checkout', 'filter', 'kill -9 $(cat ~/pid) 0', REPAIR],
  ['once the set-up has started', 'setup', '', RETRY],
  ['once the agent has started', 'helper', '', REPAIR],
])('an add that is killed %s is finished, each step once', async ([, when, filter, retry], { world }) => {
  await repository(world);
  declareAgent(world);
  const cwd = world.path('api');
  if (when === 'filter') {
    world.write('api/.git/info/attributes', 'file filter=cut\n');
    world.program('cut-off', `mkdir ~/cut 2>/dev/null || exec cat\n${filter}`);
    await world.git('api', 'config', 'filter.cut.smudge', 'cut-off');
  } else {
    const { stdout } = await world.start(['sh', '-c', 'command -v tmux']);
    const tmux = stdout.trim();
    const hasStarted = `${tmux} -S ${world.socket} list-windows -a -F '#W' 2>/dev/null | grep -qx ${when}`;
    const killOnce = 'mkdir ~/cut 2>/dev/null && kill -9 $(cat ~/pid)';
    world.program('tmux', `${tmux} "$@"; status=$?\n${hasStarted} && ${killOnce}\nexit $status`);
  }
  const killed = await world.start(['sh', '-c', 'echo $$ >~/pid; exec lmx "$@"', 'sh', ...RETRY], { cwd });
  expect(killed.status).toBeNull();

  expect((await world.lmx(...retry, { cwd })).base).toBe(retry === RETRY ? 'main' : undefined);
  await world.lmx(...REPAIR, { cwd });
  await expect.poll(() => [world.readFile('ran'), world.readFile('prompts')]).toEqual(['A=1\n', 'Fix it\n']);
  expect(await world.git('api-fix', 'status', '--porcelain', '--branch')).toBe('## fix');
  expect(await world.git('api', 'worktree', 'list', '--porcelain')).not.toContain('locked');
});

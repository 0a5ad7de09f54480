import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { limits } from '../../src/core/limits.js';
import { authorityFromContext, createContext } from '../../src/core/operations/authority.js';
import { findProgram } from '../../src/core/system/files.js';
import { numbered, reviewedRepository, startAgent } from '../support/reviewed.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { codeOf, failureOf, lmxArgv, test, testOnLinux, testWith } from '../support/world.js';

const changesOf = ({ files }) => files.map(({ status, path }) => `${status} ${path}`);

/** The content and time of every file, including git's own. git itself renews the time of an object that it reuses. */
const snapshotOf = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
    .filter((path) => lstatSync(path).isFile())
    .map((path) => [path, readFileSync(path, 'hex'), path.includes('/objects/') || lstatSync(path).mtimeMs]);

test('a diff has committed, staged, unstaged and untracked work, and looking changes nothing', async ({
  world,
}) => {
  const { call, commit, write, worktree, edit, diff, listed } = await reviewedRepository(world);
  await worktree('fix');
  await commit('api-fix', { 'committed.txt': 'one\n', '.gitignore': 'built\n' });
  await commit('api', { 'upstream.txt': 'not ours\n' });
  write('api-fix', { 'staged.txt': 'two\n' });
  await world.git('api-fix', 'add', 'staged.txt');
  edit('api-fix/a.txt', 'line 3', 'three');
  write('api-fix', { 'new/untracked.txt': 'four\n', built: 'ignored\n' });
  rmSync(world.path('api-fix/b.txt'));
  const folders = [world.path('api'), world.path('api-fix')];
  const before = snapshotOf(...folders);

  const result = await diff('fix');
  expect(changesOf(result)).toEqual([
    'added .gitignore',
    'modified a.txt',
    'deleted b.txt',
    'added committed.txt',
    'added new/untracked.txt',
    'added staged.txt',
  ]);
  expect(result).toMatchObject({ base: 'main', branch: 'fix', truncated: false });
  expect(await diff('fix', { stat: true })).toMatchObject({ files: result.files, patch: '' });
  expect((await listed()).fix).toMatchObject({
    ...{ root: folders[1], workspace: null, base: 'main', ahead: 1, behind: 1 },
    ...{ added: 5, removed: 21, changed: 26, uncommitted: 4, check: 'none', conflicts: [], pr: null },
  });
  await call('review.mark', { workspace: 'fix' });
  expect(snapshotOf(...folders)).toEqual(before);

  const { stdout } = await world.cli(['diff'], { cwd: world.path('api-fix/new') });
  await world.git('api', 'worktree', 'add', '--detach', world.path('copy'), 'main~');
  await world.git('copy', 'apply', '--index', world.write('patch', stdout));
  expect(await world.git('copy', 'write-tree')).toBe(result.tree);
});

test("renames, binary files, odd names and control characters, whatever git's settings", async ({
  world,
}) => {
  const { worktree, write, diff } = await reviewedRepository(world, {
    'old name': numbered(30),
    'run.sh': 'true\n',
    link: 'a file\n',
  });
  const settings = '[diff]\nnoprefix=true\nexternal=false\nrenames=false\n[color]\nui=always';
  world.write('.gitconfig', `${settings}\n[status]\nshowUntrackedFiles=no\n`);
  await worktree('fix');
  const odd = ['-rf', ':(top)*', 'a "b"\tc\nd\\', 'café 项目', 'e\x1b[2Jf', 'trailing '];
  write('api-fix', Object.fromEntries(odd.map((name, index) => [name, `diff --git ${index}\x1b[2J\x07\n`])));
  write('api-fix', { 'new\tname': `${numbered(30)}more\n`, 'logo.png': '\0\x01' });
  for (const path of ['old name', 'link']) rmSync(world.path(`api-fix/${path}`));
  symlinkSync('/etc/passwd', world.path('api-fix/link'));
  chmodSync(world.path('api-fix/run.sh'), 0o755);

  const { files, patch } = await diff('fix');
  const text = { oldPath: null, added: 1, removed: 0, binary: false };
  expect(files.toSorted((a, b) => (a.path < b.path ? -1 : 1))).toEqual([
    ...odd.slice(0, 5).map((path) => ({ ...text, path, status: 'added' })),
    { ...text, path: 'link', status: 'type_changed', removed: 1 },
    { ...text, path: 'logo.png', status: 'added', added: 0, binary: true },
    { ...text, path: 'new\tname', status: 'renamed', oldPath: 'old name' },
    { ...text, path: 'run.sh', status: 'modified', added: 0 },
    { ...text, path: 'trailing ', status: 'added' },
  ]);
  expect(patch).toContain('+/etc/passwd\n');
  expect(patch).toContain('+diff --git 5\x1b[2J\x07\n');

  for (const flags of [[], ['--stat']]) {
    const terminal = world.inTerminal([...lmxArgv, 'diff', ...flags], { cwd: world.path('api-fix') });
    expect(await terminal.exited()).toBe(0);
    await terminal.sees('trailing');
    expect(terminal.raw()).not.toMatch(/\x1b\[2J|\x07/);
  }
});

testOnLinux(
  'a name or a text that is not UTF-8 is listed, and a pipe is told of the loss',
  async ({ world }) => {
    const { worktree, diff } = await reviewedRepository(world);
    await worktree('fix');
    writeFileSync(Buffer.from(world.path('api-fix/caf\xe9'), 'latin1'), Buffer.from('th\xe9\n', 'latin1'));
    expect((await diff('fix')).files).toMatchObject([{ path: 'caf\ufffd', added: 1 }]);
    expect((await world.cli(['diff'], { cwd: world.path('api-fix') })).stderr).toContain('not UTF-8');
  },
);

test('a file that does not fit is listed without its text, and costs no other file its own', async ({
  world,
}) => {
  const { worktree, write, diff } = await reviewedRepository(world);
  await worktree('fix');
  write('api-fix', { huge: `${'x'.repeat(limits.diffBytes)}\n`, medium: numbered(500), small: 'kept\n' });
  const omitted = ({ files }) => files.filter((file) => file.omitted).map(({ path }) => path);
  const [whole, limited] = [await diff('fix'), await diff('fix', { maxBytes: 1000 })];
  expect([omitted(whole), omitted(limited)]).toEqual([['huge'], ['huge', 'medium']]);
  expect(limited).toMatchObject({
    truncated: true,
    patch: expect.stringMatching(/^diff.*small[^]*\+kept\n$/),
  });
});

test('the main checkout, no commits, a merge in progress, a missing folder and no repository', async ({
  world,
}) => {
  const { call, commit, worktree, edit, diff, listed } = await reviewedRepository(world);
  edit('api/a.txt', 'line 1', 'one');
  expect(await diff(undefined)).toMatchObject({ base: 'HEAD', files: [{ path: 'a.txt' }] });
  await world.git('fresh', 'init');
  world.write('fresh/first', 'text\n');
  expect(changesOf(await call('diff', { dir: world.path('fresh') }))).toEqual(['added first']);

  for (const branch of ['fix', 'gone']) await worktree(branch);
  await commit('api');
  await commit('api-fix', { 'a.txt': 'other\n' });
  await world.git('api-fix', 'merge', 'main').catch(() => undefined);
  expect((await diff('fix')).patch).toContain('+<<<<<<<');
  rmSync(world.path('api-gone'), { recursive: true });
  expect(await listed()).toMatchObject({
    fix: { uncommitted: 1, problem: null },
    gone: { changed: null, problem: 'Its folder is missing.' },
  });
  expect((await failureOf(diff('gone'))).hint).toContain('lmx discard');
  expect(await codeOf(diff('nothing'))).toBe('not_found');
  for (const name of ['diff', 'worktree.ls'])
    expect((await failureOf(call(name, { dir: world.home }))).message).toContain('is not in a git');
});

/** `one` and `two` change the same line, `three` another line of that file, and `four` a line that main has changed. */
async function rivals(world) {
  const repository = await reviewedRepository(world);
  const { worktree, edit, commit } = repository;
  for (const branch of ['one', 'two', 'three', 'four']) await worktree(branch);
  edit('api-one/a.txt', 'line 1', 'committed');
  await commit('api-one');
  edit('api-two/a.txt', 'line 1', 'uncommitted');
  edit('api-three/a.txt', 'line 20', 'elsewhere');
  edit('api-four/b.txt', 'b 1', 'ours');
  edit('api/b.txt', 'b 1', 'theirs');
  await commit('api');
  const conflicts = async () =>
    Object.values(await repository.listed())
      .flatMap(({ branch, conflicts: all }) =>
        all.map((one) => `${branch} ${one.kind} ${one.with} ${one.files}`),
      )
      .sort();
  return { ...repository, conflicts };
}

test('conflicts with the base and with other worktrees are predicted, and follow each edit', async ({
  world,
}) => {
  const { conflicts, edit, write } = await rivals(world);
  const expected = ['four conflict main b.txt', 'one conflict two a.txt', 'two conflict one a.txt'];
  expect([await conflicts(), await conflicts()]).toEqual([expected, expected]);
  expect((await world.cli(['worktree', 'ls'], { cwd: world.path('api') })).stdout).toMatch(
    /^one +main +1 +1 +\+1 −1 [^]*^four conflicts with main: b.txt$/m,
  );
  edit('api-two/a.txt', 'uncommitted', 'committed');
  edit('api-four/b.txt', 'ours', 'b 1');
  write('api-three', { 'new file': 'three\n' });
  write('api-four', { 'new file': 'four\n' });
  expect(await conflicts()).toEqual(['four conflict three new file', 'three conflict four new file']);
});

test('a git that cannot try a merge reports which files overlap', async ({ world }) => {
  // Before 2.38, git has no --write-tree. REVIEW_OLD_GIT runs this story on a real one.
  const git = process.env.REVIEW_OLD_GIT;
  const refusing = `case " $* " in *' --write-tree '*) exit 129 ;; esac; exec ${findProgram('git', process.env)}`;
  world.program('git', `${git ? `exec ${git}` : refusing} "$@"`);
  const { conflicts } = await rivals(world);
  expect(await conflicts()).toEqual([
    'four overlap main b.txt',
    ...['one overlap three a.txt', 'one overlap two a.txt', 'three overlap one a.txt'],
    ...['three overlap two a.txt', 'two overlap one a.txt', 'two overlap three a.txt'],
  ]);
});

test('comments go to the agent as one prompt, and later diffs can start at that review', async ({
  world,
}) => {
  const { call, edit, write, commit, diff, listed } = await reviewedRepository(world);
  await call('worktree.add', { branch: 'fix/login' });
  const [workspace, folder] = ['fix/login', 'api-fix-login'];
  edit(`${folder}/a.txt`, 'line 3', 'three');
  write(folder, { 'new.txt': 'first\n' });
  const comment = (...args) => world.lmx('review', 'comment', ...args, { cwd: world.path(folder) });
  await comment('new.txt', '1', 'Say more.\nMuch more.');
  await comment('a.txt', '3', 'Why did this go?', '--removed');
  await call('review.rm', { workspace, id: (await comment('a.txt', '1', 'Never mind.')).id });
  for (const [file, line, text, code] of [
    ['a.txt', 21, 'x', 'bad_input'],
    ['a.txt', 0, 'x', 'bad_input'],
    ['a.txt', 1, ' ', 'bad_input'],
    ['../api/a.txt', 1, 'x', 'not_found'],
  ])
    expect(await codeOf(call('review.comment', { workspace, file, line, text }))).toBe(code);
  expect((await diff(workspace, { sinceReview: true })).warnings).toEqual([
    expect.stringContaining('no review'),
  ]);

  // A shell would run the prompt as commands.
  expect((await failureOf(call('review.send', { workspace }))).message).toContain('No coding agent');
  expect((await failureOf(call('review.send', { workspace, to: `${folder}:shell` }))).message).toMatch(
    /agent/,
  );
  const heard = await startAgent(world, call, `${folder}:one`);
  await startAgent(world, call, `${folder}:two`);
  expect(await codeOf(call('review.send', { workspace }))).toBe('ambiguous_target');
  expect((await listed())[workspace]).toMatchObject({
    workspace: folder,
    comments: 2,
    agents: [{ address: `${folder}:one`, agent: 'claude' }, { address: `${folder}:two` }],
  });

  const { tree, mergeBase } = await diff(workspace);
  write(folder, { 'unseen.txt': 'written during the review\n' });
  await call('review.send', { workspace, to: `${folder}:one`, tree, mergeBase });
  expect(heard()).toEqual([
    expect.stringContaining(
      'a.txt:3 (a removed line)\n> line 3\nWhy did this go?\n\nnew.txt:1\n> first\nSay more.\nMuch more.\n',
    ),
  ]);
  expect((await call('review.ls', { workspace })).comments).toEqual([]);

  // Neither committing, nor the base's changes, nor cleaning up makes reviewed work look new.
  write(folder, { 'new.txt': 'first\nsecond\n' });
  await commit(folder);
  await commit('api', { 'upstream.txt': 'not ours\n' });
  await world.git(folder, 'rebase', 'main');
  await world.git('api', 'gc', '--prune=now');
  rmSync(join(world.state, 'diffs'), { recursive: true });
  const since = await diff(workspace, { sinceReview: true });
  expect(changesOf(since)).toEqual(['modified new.txt', 'added unseen.txt']);
  expect(since).toMatchObject({ sinceReview: true, patch: expect.stringContaining(' first\n+second\n') });
  expect((await diff(workspace)).files).toHaveLength(3);
});

test('what reviews store does not outlive its use', async ({ world }) => {
  const { call, worktree, write, diff } = await reviewedRepository(world);
  const stored = (folder, pattern) =>
    readdirSync(join(world.state, folder), { recursive: true })
      .filter((path) => pattern.test(path))
      .map((path) => join(world.state, folder, path));
  for (const branch of ['again', 'gone']) {
    await worktree(branch);
    write(`api-${branch}`, { 'new.txt': 'first\n' });
    await call('review.mark', { workspace: branch });
  }
  for (const branch of ['again', 'gone'])
    await world.git('api', 'worktree', 'remove', '--force', world.path(`api-${branch}`));
  await world.git('api', 'worktree', 'add', world.path('api-again'), 'again');
  expect((await diff('again')).reviewedAt).toBeNull();
  await call('review.mark', { workspace: 'again' });
  expect(stored('reviews', /\.pack$/)).toHaveLength(1);

  const [stamp] = stored('diffs', /measured$/);
  truncateSync(world.write(join(stamp, '../objects/large')), 2 ** 31);
  rmSync(stamp);
  write('api-again', { 'new.txt': 'first\n' });
  expect((await diff('again')).patch).toContain('+first');
  expect(stored('diffs', /large$/)).toEqual([]);
});

test('an agent sees only the worktrees in its scope, and cannot review', async ({ world }) => {
  const { worktree, edit } = await reviewedRepository(world);
  for (const branch of ['mine', 'other']) {
    await worktree(branch);
    edit(`api-${branch}/a.txt`, 'line 1', branch);
  }
  const root = world.path('api-mine');
  const context = { ...createContext({ env: world.env, cwd: root }), scope: { root, reach: 'workspace' } };
  const { call, close } = authorityFromContext(context, async () => 'worker');
  world.cleanups.push(close);
  expect((await call('diff', {})).patch).toContain('+mine');
  expect((await call('worktree.ls', {})).worktrees).toMatchObject([{ branch: 'mine', conflicts: [] }]);
  for (const input of [{ workspace: 'other' }, { dir: world.path('api-other') }, { dir: world.path('api') }])
    expect(await codeOf(call('diff', input))).toBe('not_allowed');
  await world.git('private', 'init');
  expect(await codeOf(call('worktree.ls', { dir: world.path('private') }))).toBe('not_allowed');
  for (const name of ['review.ls', 'review.mark', 'review.send'])
    expect(await codeOf(call(name, {}))).toBe('not_allowed');
});

testWith('bwrap')("an agent's diff and prompt leave out what its profile hides", async ({ world }) => {
  const profile = "{sandbox: workspace-write, paths: {hide: [secrets, '**/*.pem']}, vars: {hide: [TOKEN]}}";
  world.write('.config/leasemux/leasemux.yaml', `profiles: {boxed: ${profile}}\n`);
  const { call, worktree, write, diff } = await reviewedRepository(world, {
    'gone.pem': 'deleted key\n',
    'moved.pem': numbered(20, 'moved key'),
  });
  await worktree('fix');
  for (const path of ['gone.pem', 'moved.pem']) rmSync(world.path(`api-fix/${path}`));
  write('api-fix', { 'secrets/one': 'folder key\n', 'deep/new.pem': 'new key\n' });
  write('api-fix', { 'moved.txt': numbered(21, 'moved key'), code: 'use(hunter2-hunter2)\n' });
  await call('config.set', { name: 'agent_profile', value: 'boxed' });
  const options = { cwd: world.path('api-fix'), env: { TOKEN: 'hunter2-hunter2' } };
  const seen = await world.as('worker')('diff', options);
  expect(seen).toMatchObject({
    files: [{ path: 'code' }],
    warnings: ['Your profile hides 4 changed files.'],
  });
  expect(JSON.stringify(seen)).not.toMatch(/ key|hunter2|\.pem/);
  expect((await world.as('worker')('worktree', 'ls', options)).worktrees).toMatchObject([{ changed: 1 }]);
  expect((await diff('fix')).files).toHaveLength(5);

  await call('open', { dir: world.path('api-fix') });
  const heard = await startAgent(world, call, 'api-fix:claude');
  await call('review.comment', { workspace: 'fix', file: 'deep/new.pem', line: 1, text: 'Leave this.' });
  await call('review.send', { workspace: 'fix' });
  expect(heard()).toEqual([expect.stringContaining('deep/new.pem:1\nLeave this.')]);
});

testWith(SSHD)('a worktree on another machine is listed, shown and commented on', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  const { call, write } = await reviewedRepository(box);
  await call('worktree.add', { branch: 'fix' });
  const large = `${'"é'.repeat(49)}\n`.repeat(100_000);
  write('api-fix', { large, 'small.txt': 'far away\n' });
  const far = (...args) => world.lmx('--host', 'box', ...args);
  expect((await far('worktree', 'ls', '--dir', 'api')).worktrees).toMatchObject([{ added: 100_001 }]);
  const { patch, truncated } = await far('diff', 'api-fix');
  expect([truncated, patch.length > large.length, patch.endsWith('+far away\n')]).toEqual([
    false,
    true,
    true,
  ]);
  rmSync(box.path('api-fix/large'));
  await far('review', 'comment', 'small.txt', '1', 'Closer.', '--workspace', 'api-fix');
  const heard = await startAgent(box, call, 'api-fix:claude');
  await far('review', 'send', 'api-fix');
  expect(heard()).toEqual([expect.stringContaining('small.txt:1\n> far away\nCloser.')]);
  expect((await far('diff', 'api-fix', '--since-review')).files).toEqual([]);
});

import {
  chmodSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { repository } from '../support/landing.js';
import { codeOf, failureOf, test } from '../support/world.js';

const fix = { workspace: 'fix' };

async function collectGarbage({ git }) {
  await git('reflog', 'expire', '--expire=now', '--all');
  await git('gc', '--prune=now');
}

/** Everything that an undo must bring back. */
async function stateOf(world) {
  const script = `git status --long; git log --format=%H; git diff; git diff --cached; git config --local -l | sort
    find . -name .git -prune -o -name build -prune -o ! -type d -print | sort | while read -r f; do ls -ld "$f" | cut -c-10; cksum "$f"; done`;
  return (await world.start(['sh', '-c', script], { cwd: world.path('api-fix'), env: { LC_ALL: 'C' } }))
    .stdout;
}

test('an undo brings back commits, changes and copies after git gc, and no secret enters git', async ({
  world,
}) => {
  const api = await repository(world, 'worktree: {copy: [.env, local.key]}\n', {
    'gone/file': '',
    hidden: '',
    '.gitignore': '.env\n*.local\nbuild/\n',
  });
  for (const file of ['.env', 'local.key']) world.write(`api/${file}`, 'original');
  await api.add('fix', { c: 'committed\n' });
  const inFix = (...args) => world.git('api-fix', ...args);
  world.write('api-fix/a', 'staged\n');
  await inFix('add', 'a');
  await inFix('update-index', '--assume-unchanged', 'hidden');
  for (const file of ['a', 'hidden', '-odd\n"name"', 'deep/er/file'])
    world.write(`api-fix/${file}`, 'crlf\r\n', 0o700);
  if (process.platform === 'linux')
    for (const name of ['\xff', '\xff.local'])
      writeFileSync(Buffer.from(`${world.path('api-fix')}/${name}`, 'latin1'), 'latin');
  for (const file of ['.env', 'local.key', 'notes.local', 'build/cache/out'])
    world.write(`api-fix/${file}`, 'the secret');
  chmodSync(world.path('api-fix/build/cache'), 0o500);
  rmSync(world.path('api-fix/b'));
  rmSync(world.path('api-fix/gone'), { recursive: true });
  world.write('elsewhere/file', 'not ours');
  symlinkSync(world.path('elsewhere'), world.path('api-fix/gone'));
  await world.git('api-fix/nested', 'init');
  const nested = await api.commit('api-fix/nested', { n: '' });
  await api.call('send', { target: await api.agent('fix'), text: 'HOLD' });
  const { comments } = await api.call('review.comment', { ...fix, file: 'c', line: 1, text: 'Why?' });
  const before = await stateOf(world);

  expect((await api.call('discard.plan', fix)).steps.join(' ')).toMatch(/api-fix:claude.*1 commit that main/);
  expect(await codeOf(world.lmx('discard', 'api-fix'))).toBe('bad_input');
  expect(await world.lmx('discard', '--yes', { cwd: world.path('api-fix/deep') })).toMatchObject({
    outcome: 'discarded',
  });
  expect(readdirSync(world.home).filter((name) => name.includes('api-fix'))).toEqual([]);
  expect([await api.git('branch'), await world.sessions()]).toEqual(['* main', []]);
  expect(await api.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('the secret');
  const { discarded } = await api.call('worktree.discarded', {});
  expect(discarded).toMatchObject([{ branch: 'fix' }]);
  // At any hour, one of these zones has another date than UTC.
  for (const TZ of ['Etc/GMT+12', 'Etc/GMT-14']) {
    const { stdout } = await world.cli(['worktree', 'discarded'], { env: { TZ } });
    expect(stdout).toContain(new Date(discarded[0].discardedAt).toLocaleDateString('sv', { timeZone: TZ }));
  }

  await collectGarbage(api);
  expect(await world.lmx('discard', '--undo', 'fix')).toMatchObject({
    outcome: 'restored',
    workspace: 'api-fix',
  });
  expect(await stateOf(world)).toBe(before);
  expect(await world.git('api-fix/nested', 'rev-parse', 'HEAD')).toBe(nested);
  expect(await api.call('review.ls', fix)).toEqual({ comments });
  expect([world.readFile('elsewhere/file'), api.exists('api-fix/build')]).toEqual(['not ours', false]);
  await api.git('fsck', '--no-dangling');
  expect(await api.git('for-each-ref', 'refs/leasemux')).toBe('');
  expect(await codeOf(api.call('discard', { undo: 'fix' }))).toBe('not_found');
});

test('a locked worktree in the middle of a rebase, with work in a submodule, comes back as it was', async ({
  world,
}) => {
  const api = await repository(world);
  await world.git('library', 'init');
  await api.commit('library', { l: '' });
  const submodule = ['-c', 'protocol.file.allow=always', 'submodule'];
  await api.git(...submodule, 'add', world.path('library'));
  await api.git('commit', '-m', 'Add a submodule');
  await api.add('fix', { a: 'mine\n' });
  await api.commit('api-fix', { c: '' });
  await world.git('api-fix', ...submodule, 'update', '--init');
  await api.commit('api', { a: 'theirs\n' });
  await failureOf(world.git('api-fix', 'rebase', 'main'));
  const inner = await api.commit('api-fix/library', { l: 'only here' });
  await api.git('worktree', 'lock', world.path('api-fix'));
  const before = await stateOf(world);
  expect(await codeOf(api.call('land', fix))).toBe('not_allowed');

  await api.call('discard', fix);
  await collectGarbage(api);
  await api.call('discard', { undo: 'fix' });
  expect(await stateOf(world)).toBe(before);
  expect(await world.git('api-fix/library', 'rev-parse', 'HEAD')).toBe(inner);
  await world.git('api-fix', 'add', 'a');
  await world.git('api-fix', '-c', 'core.editor=true', 'rebase', '--continue');
  expect(api.exists('api-fix/c')).toBe(true);
});

test('an undo overwrites nothing, takes the newest first, and ends after 30 days', async ({ world }) => {
  const api = await repository(world);
  expect(await codeOf(api.call('discard', {}))).toBe('not_allowed');
  await api.add('fix', { a: 'first\n' });
  rmSync(world.path('api-fix'), { recursive: true });
  await api.call('discard', { workspace: 'api-fix' });
  await api.add('fix', { a: 'second\n' });
  expect(await codeOf(api.call('discard', { undo: 'fix' }))).toBe('workspace_conflict');
  await api.call('discard', fix);
  await api.git('branch', 'fix');
  expect(await codeOf(api.call('discard', { undo: 'fix' }))).toBe('workspace_conflict');
  await api.git('branch', '-D', 'fix');
  await api.call('discard', { undo: 'fix' });
  expect(world.readFile('api-fix/a')).toBe('second\n');

  const [id] = readdirSync(`${world.state}/discarded`);
  const file = `${world.state}/discarded/${id}/record.json`;
  const age = (days) =>
    writeFileSync(
      file,
      JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), time: Date.now() - days * 86_400_000 }),
    );
  age(29);
  expect((await api.call('worktree.discarded', {})).discarded).toHaveLength(1);
  age(31);
  expect(await codeOf(api.call('discard', { undo: 'fix' }))).toBe('not_found');
  await api.call('discard', fix);
  expect(await api.git('for-each-ref', 'refs/leasemux')).not.toContain(id);
  expect(readdirSync(`${world.state}/discarded`)).not.toContain(id);
});

test('a discard removes what a killed one left before it had a record, and nothing else', async ({
  world,
}) => {
  const api = await repository(world);
  const parent = `${world.state}/discarded`;
  const kept = ['recent/draft-2', 'unreadable/files/notes', 'unreadable/record.json'];
  for (const path of ['killed/draft-1', ...kept]) world.write(`${parent}/${path}`, '{');
  for (const path of ['killed/draft-1', 'killed', 'unreadable/record.json', 'unreadable'])
    utimesSync(`${parent}/${path}`, 0, 0);
  await api.add('fix', { a: 'fixed\n' });
  await api.call('discard', fix);
  const left = readdirSync(parent, { recursive: true });
  expect(left).not.toContain('killed');
  expect(left).toEqual(expect.arrayContaining(kept));
});

test('a retry finishes a discard or an undo that was killed', async ({ world }) => {
  const api = await repository(world);
  await api.add('fix', { a: 'fixed\n' });
  world.write('api-fix/new', 'new\n');
  const before = await stateOf(world);
  const killedAt = async (step, args) => {
    world.program(
      'git',
      `case "$*" in *'${step}'*) mv ~/pid ~/killed 2>/dev/null && kill -9 $(cat ~/killed) && exit ;; esac
      exec ${findProgram('git', process.env)} "$@"`,
    );
    const killed = world.cli(args);
    world.write('pid', String(killed.child.pid));
    expect((await killed).status).toBeNull();
  };
  for (const [inDiscard, inUndo] of [
    ['mktree', 'checkout-index'],
    ['update-ref -d refs/heads', '--add'],
  ]) {
    const [discard, undo] = [
      ['discard', 'api-fix', '--yes'],
      ['discard', '--undo', 'fix'],
    ];
    await killedAt(inDiscard, discard);
    expect((await world.lmx(...discard)).outcome).toBe('discarded');
    expect(await api.git('branch')).toBe('* main');
    await killedAt(inUndo, undo);
    expect((await world.lmx(...undo)).outcome).toBe('restored');
    expect(await stateOf(world)).toBe(before);
  }
});

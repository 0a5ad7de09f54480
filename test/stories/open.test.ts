import { readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { failureOf, test } from '../support/world.js';

const awkwardNames = [
  'a.b',
  'a:b',
  'two words',
  `it's "so"`,
  'end;',
  '$HOME',
  'y#(touch ran)',
  '#{pane_id}',
  '##[x]',
  '-n',
  'café',
  '项目',
  '🚀',
  'line\nbreak',
  'back\\slash|%25',
  'esc\x1b[31m\ttab',
];

test('any folder name opens, and the shell starts in exactly that folder', async ({ world }) => {
  for (const name of awkwardNames) {
    const root = world.dir(`odd/${name}`);
    const { outcome, workspace } = await world.lmx('open', root, { env: { LANG: 'C' } });
    expect({ outcome, root: workspace.root }).toEqual({ outcome: 'created', root });
    expect(workspace.name).toMatch(/^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u);
    const terminal = await world.terminal(workspace.name);
    expect(terminal.cwd).toBe(root);
    expect(readlinkSync(`/proc/${await world.ask(terminal.paneId, '#{pane_pid}')}/cwd`)).toBe(root);
  }
  expect((await world.start(['find', world.root, '-name', 'ran'])).stdout).toBe('');
  expect((await world.cli(['ls'])).stdout).not.toMatch(/(?!\n)\p{Cc}/u);
});

test('a symlink, a trailing slash and a subfolder are one workspace', async ({ world }) => {
  await world.git('api', 'init');
  symlinkSync(world.path('api'), world.path('link'));
  const first = await world.lmx('open', 'api');
  expect(first.workspace.key).toMatch(/^[0-9a-f]{32}$/);
  for (const spelling of ['link', 'api/', world.dir('api/src/deep')]) {
    expect(await world.lmx('open', spelling)).toMatchObject({
      outcome: 'reopened',
      workspace: { key: first.workspace.key },
    });
  }
  expect(await world.lmx('./api/src', '--exact')).toMatchObject({
    outcome: 'created',
    workspace: { name: 'src' },
  });
});

test('a name gets a suffix only when it is taken, and then stays', async ({ world }) => {
  await world.tmux('new-session', '-d', '-s', 'web');
  const foreignOptions = await world.tmux('show', '-t', '=web:');
  expect((await world.open('web')).name).toMatch(/^web-[0-9a-f]{4}$/);
  expect(await world.tmux('show', '-t', '=web:')).toBe(foreignOptions);

  expect((await world.open('one/api')).name).toBe('api');
  const { name } = await world.open('two/api');
  expect(name).toMatch(/^api-/);
  await world.killServer();
  expect((await world.open('two/api')).name).toBe(name);

  rmSync(world.path('one'), { recursive: true });
  expect((await world.open('three/api')).name).toBe('api');
});

test('sixteen opens at once make one session', async ({ world }) => {
  const root = world.dir('api');
  const results = await Promise.all(Array.from({ length: 16 }, () => world.lmx('open', root)));
  expect(results.filter(({ outcome }) => outcome === 'created')).toHaveLength(1);
  expect(await world.sessions()).toEqual(['api']);
  expect(statSync(world.state).mode & 0o077).toBe(0);
  expect(statSync(`${world.state}/leasemux.db`).mode & 0o077).toBe(0);
});

test('an operation id replays, and says when what it made has gone', async ({ world }) => {
  await world.open('other');
  const open = (dir) => world.lmx('open', world.dir(dir), '--operation-id', 'one');
  await open('api');
  expect(await open('api')).toMatchObject({
    outcome: 'replayed',
    replayed: true,
    workspace: { name: 'api' },
  });
  expect(await failureOf(open('web'))).toMatchObject({ code: 'operation_conflict', status: 2 });
  await world.tmux('kill-session', '-t', '=api:');
  expect((await failureOf(open('api'))).code).toBe('workspace_resource_changed');
  await world.killServer();
  expect((await failureOf(open('api'))).code).toBe('instance_mismatch');
});

test('reopening survives splits, moves and renames', async ({ world }) => {
  const { key } = await world.open('api');
  await world.tmux(
    'split-window',
    '-t',
    '=api:',
    ';',
    'break-pane',
    '-s',
    '%0',
    '-t',
    '=api:',
    ';',
    'rename-session',
    '-t',
    '=api:',
    'mine',
  );
  expect(await world.lmx('open', 'api')).toMatchObject({
    outcome: 'reopened',
    workspace: { key, name: 'mine' },
  });
  expect((await world.terminal('api:shell')).address).toBe('mine:shell');
  expect((await world.lmx('kill', 'api', '--yes')).outcome).toBe('not_found');
});

test('a failure after creation rolls back our session, but not one that has gained panes', async ({
  world,
}) => {
  await world.tmux('new-session', '-d', '-s', 'keep');
  await world.tmux('set-hook', '-g', 'after-set-option', 'set -qu -t =api: @lmx_key');
  expect((await failureOf(world.lmx('open', world.dir('api')))).code).toBe('workspace_creation_failed');
  expect(await world.sessions()).toEqual(['keep']);

  await world.tmux('set-hook', '-g', 'after-new-session', 'split-window -d -t =api:');
  const unproven = await failureOf(world.lmx('open', 'api'));
  expect(unproven.code).toBe('workspace_cleanup_unproven');
  expect(unproven.causes).toHaveLength(2);
  expect(await world.sessions()).toEqual(['api', 'keep']);
});

test('a missing folder is an error, and a stopped workspace is listed until it is killed', async ({
  world,
}) => {
  expect(await failureOf(world.lmx('open', 'nowhere'))).toMatchObject({
    code: 'workspace_unavailable',
    status: 1,
  });
  await world.open('api');
  await world.killServer();
  expect((await world.lmx('ls')).workspaces).toMatchObject([{ name: 'api', running: false }]);
  expect((await world.lmx('ls', '--socket', `${world.root}/another`)).workspaces).toEqual([]);
  await world.lmx('kill', 'api', '--yes');
  expect((await world.lmx('ls')).workspaces).toEqual([]);
});

test("new shells get truecolour, and none of the caller's agent variables", async ({ world }) => {
  await world.lmx('open', world.dir('api'), {
    env: { COLORTERM: 'truecolor', CLAUDECODE: '1', LEASEMUX_ACTOR: 'lead' },
  });
  await world.lmx('send', 'api', 'echo "<$COLORTERM|$CLAUDECODE|${!LEASEMUX_*}>"');
  await world.screenShowing('api', '<truecolor||>');
});

test('a missing, old or mismatched tmux each get their own advice', async ({ world }) => {
  const missing = await failureOf(world.lmx('ls', { env: { PATH: world.dir('empty') } }));
  expect(missing).toMatchObject({ code: 'tmux_unavailable', hint: expect.stringMatching(/install tmux/) });

  // A second tmux version may not be installed, so a script imitates its output.
  const real = findProgram('tmux', process.env);
  world.program('tmux', `[ "$1" = -V ] && echo 'tmux 3.1' || exec ${real} "$@"`);
  expect((await failureOf(world.lmx('open', '.'))).message).toMatch(/3\.1.*3\.2a or later/);

  world.program('tmux', `[ "$1" = -V ] && exec ${real} -V; echo 'server exited unexpectedly' >&2; exit 1`);
  expect((await failureOf(world.lmx('ls'))).message).toMatch(/another version of tmux/);
});

import { utimesSync } from 'node:fs';
import { expect } from 'vitest';
import { test, testWith } from '../support/world.js';

const panesOf = (world) => world.tmux('list-panes', '-a', '-F', '#{session_name}:#{@lmx_name}');
const outputOf = async (world, target, command) => (await world.cli(['run', target, command])).stdout.trim();

async function reboot(world) {
  await world.lmx('save');
  await world.killServer();
}

test("a bare copy of a session is reused, and the user's own session of that name is not", async ({
  world,
}) => {
  await world.open('api');
  await world.open('web');
  await world.lmx('run', 'api:shell', 'KEPT=1');
  await reboot(world);
  await world.tmux('new', '-d', '-s', 'api', '-c', world.path('api'));
  await world.tmux('new', '-d', '-s', 'web', '-c', world.dir('elsewhere'));
  const pid = await world.ask('=api:', '#{pane_pid}');

  await world.lmx('restore');
  expect(await panesOf(world)).toMatch(/^api:shell\nweb:\nweb-\w+:shell$/);
  expect(await world.ask('=api:', '#{pane_pid}')).toBe(pid);
  expect(await outputOf(world, 'api:shell', 'echo back')).toBe('back');

  await reboot(world);
  await world.lmx('restore');
  expect(await outputOf(world, 'api:shell', 'echo $KEPT')).toBe('1');
});

testWith('bwrap')('a copy of a sandboxed pane is a plain shell until you exit it', async ({ world }) => {
  await world.open('api');
  await world.lmx('launch', 'api:box', '--profile', 'read-only');

  for (let reboots = 0; reboots < 2; reboots++) {
    await reboot(world);
    const root = world.path('api');
    await world.tmux('new', '-d', '-s', 'api', '-c', root, ';', 'new-window', '-n', 'box', '-c', root);
    const { warnings } = await world.lmx('restore');
    expect(warnings).toEqual([expect.stringContaining('api:box was not started')]);
    expect(await panesOf(world)).toBe('api:shell\napi:box-shell');
    expect(await world.terminal('api:box-shell')).toMatchObject({ sandboxed: false, profiles: [] });
  }

  expect(await world.lmx('restore')).toMatchObject({ workspaces: [], warnings: [expect.any(String)] });

  await world.lmx('send', 'api:box-shell', 'exit');
  await expect.poll(() => world.ask('=api:1', '#{pane_dead}')).toBe('1');
  await world.lmx('restore');
  expect(await panesOf(world)).toBe('api:shell\napi:box');
  expect(await world.terminal('api:box')).toMatchObject({ sandboxed: true, profiles: ['read-only'] });
  expect(await outputOf(world, 'api:box', 'touch file 2>/dev/null || echo refused')).toBe('refused');
});

test('a server that we start restores its own sessions first, and no command starts twice', async ({
  world,
}) => {
  const pane = (name) => `      - { name: ${name}, shell_command: echo ${name} >>~/started }\n`;
  world.write('api/.leasemux.yaml', `windows:\n  - window_name: dev\n    panes:\n${pane('a')}${pane('b')}`);
  const started = () => world.readFile('started').split('\n').filter(Boolean).sort().join(' ');
  await world.lmx('trust', 'api');
  await world.lmx('open', 'api');
  await expect.poll(started).toBe('a b');
  await world.lmx('launch', 'api:later');
  await reboot(world);

  // Stands in for the plugins, whose save is older than `later`, and which restart the command of `b`.
  const root = world.path('api');
  const line = (index, command) => `pane\tapi\t0\t1\t:*\t${index}\ttitle\t:${root}\t1\tbash\t:${command}\n`;
  utimesSync(world.write('.tmux/resurrect/last', line(0, '') + line(1, 'echo b')), 1, 1);
  const script = world.write(
    'continuum_restore.sh',
    `#!/usr/bin/env bash
sleep 1
tmux new -d -s api -n dev -c '${root}' \\; split-window -c '${root}' \\; send-keys 'echo b >>~/started' Enter
true`,
    0o755,
  );
  world.write(
    '.tmux.conf',
    `set -g @continuum-restore on
set -g @resurrect-processes echo
set -g @resurrect-restore-script-path '${script}'
run-shell '${script} >/dev/null 2>&1 &'`,
  );

  const { warnings } = await world.lmx('restore');
  expect(warnings).toEqual([expect.stringContaining('commands of api:b were not run')]);
  expect(await panesOf(world)).toBe('api:a\napi:b\napi:later');
  for (const name of ['a', 'b'])
    await expect.poll(() => outputOf(world, `api:${name}`, 'echo idle')).toBe('idle');
  await expect.poll(started).toBe('a a b b');
  expect(await world.tmux('show', '-sv', 'exit-empty')).toBe('on');
});

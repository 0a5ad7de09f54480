import { cpSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { project, test } from '../support/world.js';

const tmuxProgram = findProgram('tmux', process.env);
const check = async (world, name) =>
  JSON.parse((await world.cli(['doctor', '--json'])).stdout).checks.find((one) => one.name === name);
const savePending = (world) => world.ask('%0', '#{@lmx_save_pending}');

test("your own binding is kept in any spelling, without tmux's listing of one key", async ({ world }) => {
  // Like tmux 3.7, this one prints nothing when asked for one key.
  world.program('tmux', `case "$*" in *'list-keys -T prefix '?*) exit; esac; exec ${tmuxProgram} "$@"`);
  await world.open();
  await world.tmux('unbind', '-a', ';', 'bind', 'C-S-F5', 'clock-mode');
  const before = await world.tmux('list-keys');
  await world.lmx('config', 'set', 'takeover_key', 'S-C-F5');
  await world.as('bot')('lease', 'acquire', 'api:shell');
  expect(await world.tmux('list-keys')).toBe(before);
});

test('every listed name and address leads to its own terminal', async ({ world }) => {
  await world.open();
  await world.tmux('link-window', '-s', '=api:0', '-t', '=api:5');
  // Some versions of tmux rewrite or refuse some of these.
  for (const name of ['a:b', 'a.b', '', '%0', '-x', '$0', 'x@5', 'a b\\', 'a\u202eb'])
    await world.tmux('new-session', '-d', '-s', name, 'cat').catch(() => {});
  const lmx = await world.authority();
  const { workspaces } = await world.lmx('ls');
  expect(workspaces.length).toBeGreaterThan(5);
  const printed = (await world.cli(['ls'])).stdout;
  for (const { name, terminals } of workspaces) {
    expect(terminals).toHaveLength(1);
    expect(name).not.toMatch(/^-/);
    expect(printed).toContain(name);
    for (const target of [name, terminals[0].address])
      expect((await lmx.call('ls', { target })).workspaces[0].terminals[0].paneId).toBe(terminals[0].paneId);
  }
});

test('text is pasted unchanged, including characters that tmux cannot draw', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const text = 'a\t\r\\\u0378\uffff\u2028b';
  await world.lmx('send', 'api:sink', text, '--no-enter');
  await sink.gets(text);
});

test('doctor names both versions when the client is newer than the server', async ({ world }) => {
  await world.open();
  const version = await world.ask('%0', '#{version}');
  world.program('tmux', `[ "$1" = -V ] && exec echo tmux 9.9; exec ${tmuxProgram} "$@"`);
  expect(await check(world, 'server')).toMatchObject({
    status: 'warning',
    detail: expect.stringMatching(`runs tmux ${version}, but .* is tmux 9.9`),
  });
});

test('hooks whose programs have gone are quiet, doctor names them, and ls repairs them', async ({
  world,
}) => {
  const old = world.dir(`it's "an" $old #1 é\\copy`);
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(`${project}/${name}`, `${old}/${name}`, { recursive: true });
  symlinkSync(`${project}/node_modules`, `${old}/node_modules`);
  symlinkSync(tmuxProgram, `${old}/tmux`);
  const env = { PATH: `${old}:${world.env.PATH}` };
  const oldLmx = async (...args) =>
    expect(await world.start([process.execPath, `${old}/bin/lmx.js`, ...args], { env })).toMatchObject({
      status: 0,
    });
  await oldLmx('open', '-d', world.dir('api'));
  await oldLmx('lease', 'acquire', 'api:shell', '--as', 'bot', '--ttl', '10m');
  expect((await check(world, 'tmux hooks')).status).toBe('ok');

  rmSync(old, { recursive: true });
  await world.tmux('split-window', '-d', '-t', '%0');
  const { status, detail } = await check(world, 'tmux hooks');
  expect(status).toBe('warning');
  for (const part of [`${old}/tmux`, `${old}/bin/lmx.js`, 'not saved', 'do not expire'])
    expect(detail).toContain(part);

  // The lease is nearly over, and only a new timer can end it.
  await world.tmux('set', '-p', '-t', '%0', '@lmx_deadline', String(Date.now() + 3000));
  await world.lmx('ls');
  await expect.poll(() => world.ask('%0', '#{@lmx_holder}#{pane_input_off}')).toBe('0');
  await expect.poll(() => savePending(world)).toBe('');
  expect((await check(world, 'tmux hooks')).status).toBe('ok');
  expect(await world.tmux('list-panes', '-a', '-F', '#{pane_in_mode}')).toBe('0\n0');
});

test('nothing that tmux runs recreates a deleted state or cache folder', async ({ world }) => {
  await world.lmx('ls');
  const cache = world.path('.cache/leasemux');
  for (const folder of [cache, world.state]) {
    rmSync(folder, { recursive: true });
    await world.tmux('new-session', '-d', 'cat');
    expect(await world.cli(['save', '--from-hook'])).toMatchObject({ status: 0, stderr: '' });
    const statusline = await world.cli(['statusline']);
    expect([statusline.status, statusline.stdout.trim(), statusline.stderr]).toEqual([0, '', '']);
    expect([cache, folder].filter(existsSync)).toEqual([]);
  }
});

// These count work, not time, so that they also hold on a busy machine.
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { connectAgent } from '../support/mcp.js';
import { isAlive, test } from '../support/world.js';

/** A PATH whose tmux notes each client in ~/clients, and copies what the listings print to ~/listed. */
function counting(world) {
  const tmux = findProgram('tmux', world.env);
  const shim = `#!/bin/sh
echo client >>~/clients
case "$*" in *list-panes*) ;; *) exec '${tmux}' "$@" ;; esac
output=$('${tmux}' "$@"); status=$?
[ -z "$output" ] || printf '%s\\n' "$output" | tee -a ~/listed
exit $status`;
  world.write('counting/tmux', shim, 0o755);
  for (const file of ['clients', 'listed']) world.write(file);
  return { env: { PATH: `${world.path('counting')}:${world.env.PATH}` } };
}

const linesIn = (world, file, pattern) => world.readFile(file).match(pattern)?.length ?? 0;
const clientCount = (world) => linesIn(world, 'clients', /^client/gm);

test('sessions that close together share one save', async ({ world }) => {
  await world.open();
  const isSettled = async () => (await world.tmux('display', '-p', '#{@lmx_save_pending}')) === '';
  for (let index = 0; index < 12; index++) await world.tmux('new', '-d', '-s', `mine${index}`, 'cat');
  await expect.poll(isSettled).toBe(true);

  const counter = `if (process.argv.includes('--from-hook')) require('fs').appendFileSync('${world.path('saves')}', 'save\\n');`;
  await world.tmux('set-environment', '-g', 'NODE_OPTIONS', `--require ${world.write('count.cjs', counter)}`);

  await world.tmux('kill-session', '-a', '-t', 'api');
  await expect.poll(() => world.readFile('saves')).not.toBe('');
  // Any other save of the first round would have started before this one.
  await world.tmux('new', '-d', '-s', 'last', 'cat', ';', 'kill-session', '-t', 'last');
  await expect.poll(isSettled).toBe(true);
  await expect.poll(() => world.readFile('saves')).toBe('save\nsave\n');
});

test('a restore lists each pane a fixed number of times', async ({ world }) => {
  world.env.SHELL = '/bin/sh';
  const { call } = await world.authority();
  const count = 12;
  for (let index = 0; index < count; index++) await call('open', { dir: world.dir(`project${index}`) });
  await world.killServer();
  expect((await world.lmx('restore', counting(world))).workspaces).toHaveLength(count);
  const rows = linesIn(world, 'listed', /^pane\|/gm);
  expect(rows).toBeGreaterThanOrEqual(count);
  expect(rows).toBeLessThanOrEqual(4 * count);
});

test('a kill starts as many tmux clients for twenty terminals as for two', async ({ world }) => {
  await world.open('other');
  async function clientsToKill(size) {
    const windows = Array.from({ length: size }, () => ({ panes: [{ shell: 'cat' }] }));
    await world.lmx(
      'open',
      world.dir('api'),
      '--layout',
      world.write('many.json', JSON.stringify({ windows })),
    );
    const pids = (await world.tmux('list-panes', '-s', '-t', 'api', '-F', '#{pane_pid}')).split('\n');
    await world.lmx('kill', 'api', '--yes', counting(world));
    expect(pids.filter(isAlive)).toEqual([]);
    return clientCount(world);
  }
  expect(await clientsToKill(20)).toBe(await clientsToKill(2));
});

test('the output of a shell that closed long ago goes with its workspace', async ({ world }) => {
  await Promise.all([world.open(), world.open('other')]);
  const { paneId } = (await world.lmx('launch', 'api:job')).terminal;
  await world.lmx('run', paneId, 'seq 1000');
  const [closed, living] = await Promise.all(
    [paneId, 'other:'].map((one) => world.ask(one, '#{@lmx_record}')),
  );
  await world.tmux('send-keys', '-t', paneId, 'C-d');
  await expect.poll(() => world.tmux('list-panes', '-a', '-F', '<#{pane_id}>')).not.toContain(`<${paneId}>`);

  const folder = `${world.state}/terminals/${readdirSync(`${world.state}/terminals`)[0]}`;
  for (const name of readdirSync(folder)) utimesSync(`${folder}/${name}`, 0, 0);
  expect(existsSync(`${folder}/${closed}/output`)).toBe(true);
  await world.lmx('kill', 'api', '--yes');
  expect(readdirSync(folder)).toEqual([living]);
});

test('a run starts at most four tmux clients', async ({ world }) => {
  const shell = await (await connectAgent(world, [], counting(world))).launch();
  const counts = [];
  // A slow run also polls, and the server renews its lease now and then.
  for (let round = 0; round < 5; round++) {
    await shell('wait', { status: 'idle' });
    world.write('clients');
    await shell.run('true');
    counts.push(clientCount(world));
  }
  expect(Math.min(...counts)).toBeOneOf([3, 4]);
});

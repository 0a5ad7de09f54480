// rename and prune.
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { SSHD, startSshd } from '../support/sshd.js';
import { codeOf, failureOf, test, testWith } from '../support/world.js';

const addressesIn = async (world) =>
  (await world.lmx('ls')).workspaces.flatMap(({ name, terminals }) =>
    terminals.length > 0 ? terminals.map(({ address }) => address) : name,
  );

async function exited(world, target) {
  await world.lmx('launch', target, '--', 'sh', '-c', 'read line; exit 3');
  await world.lmx('send', target, 'end');
  await world.lmx('wait', target, '--exit');
}

test('new names survive a restore and a reopening, and a lease stays with its terminal', async ({
  world,
}) => {
  const declared = 'terminals: { dev: { command: echo started >>~/starts; exec cat } }';
  world.write('api/.leasemux.yaml', `${declared}\nwindows: [{ window_name: edit, panes: [echo editing] }]`);
  await world.lmx('trust', 'api');
  await world.lmx('open', 'api');
  await world.lmx('launch', 'api:dev');
  const { lease } = await world.as('lead')('lease', 'acquire', 'api:dev');

  expect((await world.lmx('rename', 'api:dev', 'server')).terminal).toMatchObject({
    address: 'api:server',
    lease: { holder: 'lead', fence: lease.fence },
  });
  expect((await world.cli(['rename', 'api:edit', 'code'])).stdout).toBe('api:edit is now api:code.\n');
  expect((await world.lmx('rename', 'api', 'shop')).workspace.name).toBe('shop');
  expect(await codeOf(world.lmx('read', 'shop:dev'))).toBe('not_found');
  expect(await world.tmux('list-windows', '-a', '-F', '#S #W')).toBe('shop code\nshop server');

  await world.killServer();
  await world.lmx('restore');
  expect(await addressesIn(world)).toEqual(['shop:code', 'shop:server']);
  await expect.poll(() => world.readFile('starts')).toBe('started\nstarted\n');
  await world.lmx('open', 'api', '--repair');
  expect(await addressesIn(world)).toEqual(['shop:code', 'shop:server']);

  await world.killServer();
  await world.lmx('rename', 'shop', 'store');
  await world.lmx('open', 'api');
  expect(await addressesIn(world)).toEqual(['store:code', 'store:server']);
});

test('a name that is taken or invalid changes nothing, and a plain tmux pane can be named', async ({
  world,
}) => {
  for (const name of ['api', 'web']) await world.open(name);
  await world.lmx('launch', 'api:dev');
  const { call } = await world.authority();
  for (const [target, name, code] of [
    ['api:dev', 'shell', 'session_conflict'],
    ['api', 'web', 'session_conflict'],
    ['api:dev', 'a b', 'bad_input'],
    ['api:dev', '#{pid}', 'bad_input'],
    ['api', 'a:b', 'bad_input'],
    ['api:gone', 'other', 'not_found'],
  ])
    expect(await codeOf(call('rename', { target, name })), name).toBe(code);
  await call('rename', { target: 'api:dev', name: 'dev' });
  await call('rename', { target: 'api', name: 'api' });

  const pane = await world.tmux('new-session', '-dP', '-F', '#{pane_id}', '-s', 'plain');
  await call('rename', { target: pane, name: 'notes' });
  await call('rename', { target: 'plain', name: 'zoo' });
  expect(await addressesIn(world)).toEqual(['api:shell', 'api:dev', 'web:shell', 'zoo:notes']);
});

test('prune asks first, and removes only stopped workspaces and exited terminals', async ({ world }) => {
  const file = world.write('old/work.txt');
  await world.open('old');
  await world.killServer();
  await world.open();
  await exited(world, 'api:ended');
  await world.lmx('launch', 'api:dev', '--', 'cat');
  const before = await addressesIn(world);
  const removed = [
    { kind: 'workspace', name: 'old' },
    { kind: 'terminal', name: 'api:ended' },
  ];

  expect(await world.lmx('prune', '--dry-run')).toMatchObject({ removed });
  expect((await failureOf(world.lmx('prune'))).hint).toContain('--yes');
  expect(await addressesIn(world)).toEqual(before);
  expect(await world.lmx('prune', '--yes')).toMatchObject({ removed });
  expect(await addressesIn(world)).toEqual(['api:shell', 'api:dev']);
  expect(existsSync(file)).toBe(true);
  expect((await world.cli(['prune'])).stdout).toBe('There is nothing to remove.\n');

  await world.killServer();
  await world.lmx('restore');
  expect(await addressesIn(world)).toEqual(['api:shell', 'api:dev']);
});

test('prune keeps an exited terminal that has left a process running', async ({ world }) => {
  await world.open();
  await world.lmx(
    'launch',
    'api:job',
    '--',
    'sh',
    '-c',
    'trap "" HUP; sleep 600 & echo $! >~/pid; read line',
  );
  await world.lmx('send', 'api:job', 'end');
  await world.lmx('wait', 'api:job', '--exit');
  world.cleanups.push(() => process.kill(Number(world.readFile('pid')), 'SIGKILL'));
  expect(await world.lmx('prune', '--yes')).toEqual({
    removed: [],
    warnings: [expect.stringMatching(/api:job is kept.*sleep/)],
  });
});

testWith(SSHD)('rename, dismiss and prune work on a host', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  const remote = (...args) => world.lmx('--host', 'box', ...args);
  await box.open();
  await exited(box, 'api:job');
  await remote('rename', 'api', 'far');
  expect(await remote('status', 'far:job')).toMatchObject({ lastExitCode: 3, ports: [] });
  expect((await remote('dismiss', 'far:job')).items).toEqual([{ kind: 'failed', terminal: 'far:job' }]);
  expect((await remote('prune', '--yes')).removed).toEqual([{ kind: 'terminal', name: 'far:job' }]);
  expect(await addressesIn(box)).toEqual(['far:shell']);
});

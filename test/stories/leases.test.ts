import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { codeOf, failureOf, test } from '../support/world.js';

async function sinkIn(world) {
  await world.open();
  return world.sink('api:sink');
}

test("a leased terminal takes only its holder's text, keys and kill", async ({ world }) => {
  const sink = await sinkIn(world);
  const [lead, other] = [world.as('lead'), world.as('other')];
  const { lease } = await lead('lease', 'acquire', 'api:sink');
  expect(lease).toMatchObject({ terminal: 'api:sink', holder: 'lead', kind: 'agent', state: 'live' });
  expect(Date.parse(lease.expiresAt) - Date.now()).toBeGreaterThan(4 * 60_000);

  const refused = await failureOf(other('send', 'api:sink', 'no'));
  expect(refused).toMatchObject({ code: 'lease_held', status: 4, hint: expect.stringContaining('--wait') });
  expect(refused.message).toMatch(/lead.* left/);
  for (const args of [
    ['send', 'api:sink', '--keys', 'C-c'],
    ['kill', 'api:sink'],
    ['kill', 'api'],
    ['lease', 'acquire', 'api:sink'],
    ['lease', 'release', 'api:sink'],
  ]) {
    expect(await codeOf(other(...args))).toBe('lease_held');
  }
  expect(await codeOf(world.lmx('send', 'api:sink', 'no', '--force'))).toBe('lease_held');
  expect(await codeOf(other('lease', 'take', 'api:sink'))).toBe('not_allowed');

  await lead('send', 'api:sink', 'yes', '--fence', String(lease.fence));
  await sink.gets('yes\r');
  const [renewed] = (await world.lmx('lease', 'ls')).leases;
  expect(renewed.fence).toBe(lease.fence);
  expect(renewed.expiresAt > lease.expiresAt).toBe(true);
  expect((await world.lmx('kill', 'api:sink', '--yes')).outcome).toBe('closed');
});

const endings = {
  release: (world) => world.as('lead')('lease', 'release', 'api'),
  takeover: async (world) => {
    await world.lmx('lease', 'take', 'api');
    await world.lmx('lease', 'release', 'api');
  },
  respawn: (world) => world.tmux('respawn-pane', '-k', '-t', '%0'),
  restart: async (world) => {
    await world.killServer();
    await world.open();
  },
};

test.for(Object.keys(endings))('a fence from before a %s is never valid again', async (ending, { world }) => {
  await world.open();
  const lead = world.as('lead');
  const { fence } = (await lead('lease', 'acquire', 'api')).lease;
  await endings[ending](world);
  expect(await codeOf(lead('send', 'api', 'stale', '--fence', String(fence)))).toBe('lease_lost');
  expect((await lead('lease', 'acquire', 'api')).lease.fence).toBeGreaterThan(fence);
  expect(await codeOf(lead('send', 'api', 'stale', '--fence', String(fence)))).toBe('lease_lost');
});

test('a lease expires with no lmx running, also after a renewal and a detach', async ({ world }) => {
  const sink = await sinkIn(world);
  const options = () => world.tmux('show', '-w', '-t', sink.paneId);
  const before = await options();
  const person = await world.attach(sink.paneId);
  const lead = world.as('lead');
  await lead('lease', 'acquire', 'api:sink', '--ttl', '4s');
  const { lease } = await lead('lease', 'renew', 'api:sink');
  expect(await world.ask(sink.paneId, '#{pane_input_off}')).toBe('1');
  person.press('prefix', 'd');

  await expect.poll(() => world.ask(sink.paneId, '#{pane_input_off}')).toBe('0');
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(lease.expiresAt));
  expect(await options()).toBe(before);
  expect((await world.events('api:sink')).at(-1)).toMatchObject({
    actor: 'lead',
    action: 'expire',
    fence: lease.fence + 1,
  });
  expect(await codeOf(lead('lease', 'renew', 'api:sink'))).toBe('lease_lost');
});

test("the death of the holder's process frees the lease, even as a zombie", async ({ world }) => {
  await sinkIn(world);
  // The parent never reaps its child.
  const parent = world.start(['sh', '-c', 'sleep 600 & echo $!; exec sleep 600']);
  await expect.poll(() => parent.output.stdout).toMatch(/\d+\n/);
  const pid = Number(parent.output.stdout);
  await world.as('lead')('lease', 'acquire', 'api:sink', '--pid', String(pid));
  expect(await codeOf(world.as('other')('lease', 'acquire', 'api:sink'))).toBe('lease_held');

  process.kill(pid, 'SIGKILL');
  await expect.poll(() => world.readFile(`/proc/${pid}/stat`)).toContain(') Z');
  expect((await world.as('other')('lease', 'acquire', 'api:sink')).lease.holder).toBe('other');
  expect((await world.terminal('api:sink')).status).toBe('running');
});

test('a handoff stops the holder, admits only its target, and rolls back by itself', async ({ world }) => {
  const sink = await sinkIn(world);
  const [lead, next] = [world.as('lead'), world.as('next')];
  await lead('lease', 'acquire', 'api:sink');
  expect((await lead('lease', 'handoff', 'api:sink', '--to', 'next')).lease).toMatchObject({
    state: 'handoff',
    handoffTo: 'next',
  });
  expect(await codeOf(lead('send', 'api:sink', 'no'))).toBe('lease_held');
  expect(await codeOf(world.as('third')('lease', 'acquire', 'api:sink'))).toBe('lease_held');
  await next('lease', 'acquire', 'api:sink');

  const { lease } = await next('lease', 'handoff', 'api:sink', '--to', 'lead', '--ttl', '1s');
  await expect.poll(() => world.ask(sink.paneId, '#{@lmx_state}')).toBe('live');
  expect(await world.lease('api:sink')).toMatchObject({
    holder: 'next',
    state: 'live',
    fence: lease.fence + 1,
  });
  await next('send', 'api:sink', 'back');
  await sink.gets('back\r');
});

test('waiters get the lease in the order they came, and a dead one is passed over', async ({ world }) => {
  await world.open();
  await world.as('lead')('lease', 'acquire', 'api');
  const waiters = {};
  for (const name of ['first', 'dies', 'last']) {
    waiters[name] = world.cli(['lease', 'acquire', 'api', '--wait', '1m', '--as', name]);
    await expect.poll(async () => (await world.lease('api')).waiting).toEqual(Object.keys(waiters));
  }
  expect(await codeOf(world.as('hasty')('lease', 'acquire', 'api', '--wait', '100ms'))).toBe('lease_held');
  waiters.dies.child.kill('SIGKILL');

  for (const [holder, successor] of [
    ['lead', 'first'],
    ['first', 'last'],
  ]) {
    await world.as(holder)('lease', 'release', 'api');
    expect(await codeOf(world.as('hasty')('lease', 'acquire', 'api'))).toBe('lease_held');
    expect((await waiters[successor]).status).toBe(0);
    expect((await world.lease('api')).holder).toBe(successor);
  }
});

test('a starting terminal is reserved, and of racing launches one spawns', async ({ world }) => {
  await world.open();
  world.write('.bashrc', "echo started >>~/starts; until [ -e ~/go ]; do sleep 0.05; done; PS1='$ '\n");
  const launches = [1, 2, 3, 4].map(() => world.lmx('launch', 'api:slow'));
  await expect.poll(() => world.readFile('starts')).toBe('started\n');
  expect(await world.terminal('api:slow')).toMatchObject({
    status: 'starting',
    lease: { state: 'reserved' },
  });
  expect(await codeOf(world.as('other')('send', 'api:slow', 'early'))).toBe('terminal_starting');

  world.write('go');
  const outcomes = (await Promise.all(launches)).map(({ outcome }) => outcome);
  expect(outcomes.sort()).toEqual(['already_running', 'already_running', 'already_running', 'launched']);
  expect(world.readFile('starts')).toBe('started\n');
  expect(await world.lease('api:slow')).toBeNull();
});

test('a launcher that is killed leaves nothing stuck, and its operation id says so', async ({ world }) => {
  await world.open();
  world.write('.bashrc', "echo begun >~/begun; until [ -e ~/go ]; do sleep 0.05; done; PS1='$ '\n");
  const launcher = world.cli(['launch', 'api:slow', '--operation-id', 'cut']);
  await expect.poll(() => world.readFile('begun')).toBe('begun\n');
  launcher.child.kill('SIGKILL');
  await launcher;
  world.write('go');
  expect(await codeOf(world.lmx('launch', 'api:slow', '--operation-id', 'cut'))).toBe('outcome_unknown');
  expect((await world.lmx('launch', 'api:slow')).outcome).toBe('already_running');
  expect((await world.as('other')('lease', 'acquire', 'api:slow')).lease.state).toBe('live');
});

const damages = {
  'a malformed fence': (world) => world.tmux('set', '-p', '-t', '%0', '@lmx_fence', 'x,}|\n#{'),
  'a malformed deadline': (world) => world.tmux('set', '-p', '-t', '%0', '@lmx_deadline', 'soon'),
  'a missing holder': (world) => world.tmux('set', '-pu', '-t', '%0', '@lmx_holder'),
  'a lost store': (world) => rmSync(world.state, { recursive: true }),
};

test.for(
  Object.keys(damages).flatMap((damage) => [
    [damage, 'take'],
    [damage, 'release'],
  ]),
)('%s refuses agents until the person says %s', async ([damage, repair], { world }) => {
  await world.open();
  const lead = world.as('lead');
  const { fence } = (await lead('lease', 'acquire', 'api')).lease;
  await damages[damage](world);
  expect((await world.lease('api')).state).toBe('unreconciled');
  expect(await codeOf(lead('send', 'api', 'no'))).toBe('lease_unreconciled');
  expect(await codeOf(lead('lease', 'release', 'api'))).toBe('lease_unreconciled');

  await world.lmx('lease', repair, 'api');
  expect(await world.ask('%0', '#{pane_input_off}')).toBe('0');
  if (repair === 'take') await world.lmx('lease', 'release', 'api');
  expect((await lead('lease', 'acquire', 'api')).lease.fence).toBeGreaterThan(fence);
});

test('the journal has changes and refusals, lengths and not text, and no secrets', async ({ world }) => {
  await world.open();
  const follower = world.cli(['log', '--follow', '--json']);
  await world.as('lead')('lease', 'acquire', 'api');
  await world.as('lead')('send', 'api', 'true private words');
  await failureOf(world.as('other')('send', 'api', 'x'));
  await world.lmx('launch', 'api:job', '--', 'env', 'API_TOKEN=hunter22', 'cat');
  await world.lmx('config', 'set', 'journal_excerpts', 'true');
  await world.lmx('send', 'api:job', 'hello password=hunter22');

  expect(await world.events('api:shell')).toMatchObject([
    { actor: 'lead', action: 'acquire', outcome: 'ok', fence: 1 },
    { actor: 'lead', action: 'send', outcome: 'submitted', fence: 1, length: 18 },
    { actor: 'other', action: 'send', outcome: 'lease_held', fence: 1 },
  ]);
  expect(await world.events('api', '--actor', 'you', '--since', '1h')).toMatchObject([
    { action: 'open' },
    { command: "env 'API_TOKEN=***' cat" },
    { excerpt: 'hello password=***' },
  ]);
  const all = await world.events();
  await expect
    .poll(() =>
      follower.output.stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    )
    .toEqual(all);
  expect((await world.start(['grep', '-rlE', 'hunter22|private words', world.state])).stdout).toBe('');
});

import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { holdTmuxCall } from '../support/held-call.js';
import { strayProcesses } from '../support/leftovers.js';
import { connectAgent } from '../support/mcp.js';
import { startStrangers } from '../support/strangers.js';
import { failureOf, isAlive, test } from '../support/world.js';

const changes = {
  taken: (world) => world.lmx('lease', 'take', 'api:sink'),
  closed: (world) => world.tmux('kill-pane', '-t', '%1'),
};

test.for(Object.keys(changes))(
  'a sender that dies leaves no buffer when its pane was %s meanwhile',
  async (change, { world }) => {
    await world.open();
    await world.sink('api:sink');
    await world.tmux('set-hook', '-g', 'after-load-buffer', 'set -s @loaded yes');
    const send = await holdTmuxCall(world, ['send', 'api:sink', 'secret'], { matching: 'load-buffer' });
    await changes[change](world);
    await send.killCaller();
    send.resume();
    await expect.poll(() => world.ask('%0', '#{@loaded}')).toBe('yes');
    await expect.poll(() => world.tmux('list-buffers')).toBe('');
  },
);

/** A terminal whose child outlives a hangup. With `late`, it forks only when asked for its pid. */
async function launchStubborn(world, { late = false } = {}) {
  await world.open();
  const child = `(trap '' HUP; exec sh -c 'echo $$ >~/child; exec sleep 120') &`;
  const wait = 'until [ -s ~/child ]; do sleep 0.02; done';
  const script = `${late ? 'until [ -e ~/fork ]; do sleep 0.02; done;' : ''} ${child} ${wait}; exec cat`;
  await world.lmx('launch', 'api:job', '--', 'sh', '-c', script);
  return async () => {
    world.write('fork');
    await expect.poll(() => world.readFile('child')).toMatch(/\n/);
    return world.readFile('child');
  };
}

test.for(['api:job', 'api'])(
  'a kill of %s that dies still ends nohup children',
  async (target, { world }) => {
    const child = await (await launchStubborn(world))();
    const kill = await holdTmuxCall(world, ['kill', target, '--yes'], { matching: 'kill-' });
    await kill.killCaller();
    kill.resume();
    await expect.poll(() => isAlive(child)).toBe(false);
  },
);

test('a kill ends a child that was forked while the pane closed', async ({ world }) => {
  const fork = await launchStubborn(world, { late: true });
  const kill = await holdTmuxCall(world, ['kill', 'api:job', '--yes'], { matching: 'kill-' });
  const child = await fork();
  expect(await kill.answer()).toEqual({ outcome: 'closed' });
  expect(isAlive(child)).toBe(false);
});

test('a kill that dies ends nothing if tmux has refused it', async ({ world }) => {
  const child = await (await launchStubborn(world))();
  const kill = await holdTmuxCall(world, ['kill', 'api:job', '--yes'], { matching: 'kill-' });
  await world.lmx('lease', 'take', 'api:job');
  await kill.killCaller();
  kill.resume();
  await expect.poll(() => strayProcesses(world), { timeout: 40_000, interval: 500 }).toEqual([]);
  expect(isAlive(child)).toBe(true);
});

test.for([
  ['new-window', ['launch', 'api:new', '--', 'cat']],
  ['respawn-pane', ['launch', 'api:ended', '--', 'cat']],
  ['load-buffer', ['send', 'api:shell', 'stale']],
  ['@lmx_alarm', ['--as', 'lead', 'lease', 'acquire', 'api:shell']],
])(
  'a restart of tmux just before %s changes nothing in the new server',
  async ([matching, args], { world }) => {
    await world.open();
    await world.lmx('launch', 'api:ended', '--', 'true');
    await expect.poll(() => world.ask('%1', '#{pane_dead}')).toBe('1');
    const call = await holdTmuxCall(world, args, { matching });
    await world.killServer();
    const strangers = await startStrangers(world, { dead: ['%1'] });
    expect((await call.answer()).error.code).toMatch(/not_found|instance_mismatch/);
    expect(await strangers.changes()).toEqual([]);
  },
);

test('a launcher that dies leaves no socket for secrets', async ({ world }) => {
  world.env.TMPDIR = world.dir('tmp');
  world.write('token', 'a-long-secret');
  world.write(
    '.config/leasemux/leasemux.yaml',
    'profiles: { p: { env: { A: { from: file, ref: ~/token } } } }',
  );
  await world.open();
  const launch = await holdTmuxCall(world, ['launch', 'api:new', '--profile', 'p'], {
    matching: 'new-window',
  });
  expect(readdirSync(world.env.TMPDIR)).toHaveLength(1);
  await launch.killCaller();
  await expect.poll(() => readdirSync(world.env.TMPDIR)).toEqual([]);
});

test('a launch into a workspace that closes meanwhile does not blame tmux', async ({ world }) => {
  await world.open();
  await world.open('web');
  const launch = await holdTmuxCall(world, ['--as', 'lead', 'launch', 'api:new'], {
    matching: 'show-environment',
  });
  await world.tmux('kill-session', '-t', '=api:');
  expect((await launch.answer()).error.code).toBe('not_found');
});

test.for([
  ['closed', ['kill', 'api:sink', '--yes']],
  ['launched', ['launch', 'api:new']],
])('a terminal is reported as %s even if the save after it fails', async ([outcome, args], { world }) => {
  await world.open();
  await world.sink('api:sink');
  const tmux = findProgram('tmux', world.env);
  world.program('tmux', `case "$*" in *list-windows*) echo lost server >&2; exit 1; esac; exec ${tmux} "$@"`);
  expect((await world.lmx(...args)).outcome).toBe(outcome);
});

test('an agent must list again before a pane id means a pane of a restarted tmux', async ({ world }) => {
  await world.open();
  const agent = await connectAgent(world, ['--scope', 'workspace']);
  await agent.call('read', { address: 'api:%0' });
  await world.killServer();
  await world.open();
  for (const address of ['%0', 'api:%0']) {
    expect(await failureOf(agent.call('send', { address, text: 'echo stale' }))).toMatchObject({
      code: 'instance_mismatch',
      hint: expect.stringContaining('sys_terminal_list'),
    });
  }
  await agent.call('list');
  await agent.call('send', { address: 'api:%0', text: 'echo fresh' });
  expect(await world.screenShowing('api', /^fresh/m)).not.toContain('stale');
});

test('renewals share one alarm, which a shorter time still brings forward', async ({ world }) => {
  await world.open();
  const lead = world.as('lead');
  await lead('lease', 'acquire', 'api', '--ttl', '1h');
  const renewal = await holdTmuxCall(world, ['--as', 'lead', 'lease', 'renew', 'api'], {
    matching: 'run-shell -b -d',
  });
  expect(renewal.isHeld).toBe(false);
  await lead('lease', 'renew', 'api', '--ttl', '1s');
  await expect.poll(() => world.ask('%0', '#{pane_input_off}')).toBe('0');
});

test('tmux alone ends a lease that was renewed past its first alarm', async ({ world }) => {
  await world.open();
  await world.as('lead')('lease', 'acquire', 'api', '--ttl', '4s');
  // Acquiring renews, and cannot fail on a machine so slow that the lease has expired.
  const { lease } = await world.as('lead')('lease', 'acquire', 'api', '--ttl', '8s');
  await expect.poll(() => world.ask('%0', '#{pane_input_off}')).toBe('0');
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(lease.expiresAt));
});

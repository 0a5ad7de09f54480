import { expect } from 'vitest';
import { childrenOf } from '../../src/core/system/processes.js';
import { holdTmuxCall } from '../support/held-call.js';
import { endStraysAfterwards, strayProcesses } from '../support/leftovers.js';
import { connectAgent } from '../support/mcp.js';
import { startStrangers } from '../support/strangers.js';
import { isAlive, test } from '../support/world.js';

/** The client gives up on a call after this, with a numeric code. No call here may wait that long by itself. */
const HANG_MS = 100_000;
const LONG_WAIT = { timeout_ms: 600_000 };

const outcomeOf = (call) =>
  call.then(
    (result) => result.reason ?? result.status ?? 'ok',
    (error) => error.code,
  );

/** A TUI with a half-written send to %1, and an MCP server in the middle of a run, a wait and a queue. */
async function busyScene(world) {
  endStraysAfterwards(world);
  await world.open();
  const sink = await world.sink('api:sink');
  const agent = await connectAgent(world, ['--as', 'lead', '--scope', 'workspace']);
  const call = (tool, input) => agent.call(tool, input, { timeout: HANG_MS });
  const own = { terminal: 'bash', session: 'work' };
  await call('launch', own);
  await call('list');
  await world.lmx('lease', 'take', 'api:shell');

  const pending = [
    call('run', { ...own, command: 'sleep 600', ...LONG_WAIT }),
    call('wait', { address: 'api:sink', match: 'never', ...LONG_WAIT }),
    call('lease', { address: 'api:shell', action: 'acquire', wait_ms: 600_000 }),
  ].map(outcomeOf);
  await expect.poll(async () => (await world.lease('api:shell')).waiting).toEqual(['lead']);
  await expect.poll(async () => (await world.lmx('ls')).workspaces[0].terminals[2].command).toBe('sleep');

  const tui = await world.openTui();
  await tui.sees('sink');
  tui.press('j', 'j');
  await tui.sees(/❯.*sink/);
  tui.press('s', 'stale');
  await tui.sees('stale');
  return { sink, agent, call, own, pending, tui };
}

/** Each tool that writes or looks, one on each terminal so that none waits its turn. */
const everyTool = (call, own) =>
  Promise.all(
    [
      call('list'),
      call('send', { address: 'api:%1', text: 'stale' }),
      call('run', { address: '%0', command: 'echo stale' }),
      call('read', { address: '%3' }),
      call('signal', { ...own, signal: 'INT' }),
    ].map(outcomeOf),
  );

async function expectRecovery(world, { agent, call, tui }) {
  const fresh = { terminal: 'bash', session: 'afterwards' };
  await call('launch', fresh);
  expect(await call('run', { ...fresh, command: 'echo back' })).toMatchObject({ exitCode: 0 });
  expect(agent.protocolErrors).toEqual([]);

  await world.open('web');
  const sink = await world.sink('web:recovered');
  tui.press('Esc', '/', 'recovered', 'Enter');
  await expect.poll(() => (tui.press('G'), tui.screen()), { interval: 300 }).toMatch(/❯.*recovered/);
  tui.press('s', 'back', 'Enter');
  await sink.gets('back\r');

  tui.press('q');
  expect(await tui.exited()).toBe(0);
  await agent.client.close();
  await expect.poll(() => strayProcesses(world), { interval: 500 }).toEqual([]);
  expect(await world.tmux('list-buffers')).not.toContain('leasemux');
}

async function stopServer(world) {
  const pid = Number(await world.tmux('display', '-p', '#{pid}'));
  const resume = () => isAlive(pid) && process.kill(pid, 'SIGCONT');
  world.cleanups.unshift(resume);
  process.kill(pid, 'SIGSTOP');
  return { pid, resume };
}

const ended = expect.stringMatching(
  /^(not_found|terminal_exited|exited|instance_mismatch|tmux_unavailable)$/,
);
const unanswered = expect.stringMatching(/^(tmux_unavailable|outcome_unknown)$/);

test('a TUI and an MCP server outlive a tmux that is killed', async ({ world }) => {
  const scene = await busyScene(world);
  await world.killServer();
  expect(await Promise.all(scene.pending)).toEqual([ended, ended, ended]);
  expect(await everyTool(scene.call, scene.own)).toEqual(['ok', ended, ended, ended, ended]);
  await scene.tui.sees(/api +stopped/);
  scene.tui.press('Enter');
  await scene.tui.sees('tmux has restarted');
  await expectRecovery(world, scene);
});

test('neither writes to the panes that have the old ids after a restart', async ({ world }) => {
  const scene = await busyScene(world);
  // Both are kept from seeing the gap, as they would be by a restart that is quick enough.
  const pids = [scene.agent.pid, scene.tui.pid];
  world.cleanups.unshift(() => pids.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGCONT')));
  pids.forEach((pid) => process.kill(pid, 'SIGSTOP'));
  await world.killServer();
  const strangers = await startStrangers(world, { session: 'api', root: world.path('api') });
  pids.forEach((pid) => process.kill(pid, 'SIGCONT'));

  scene.tui.press('Enter');
  await scene.tui.sees('tmux has restarted');
  expect(await Promise.all(scene.pending)).toEqual([ended, ended, ended]);
  for (const [tool, input] of [
    ['send', { text: 'stale' }],
    ['run', { command: 'echo stale' }],
    ['signal', { signal: 'KILL' }],
    ['lease', { action: 'acquire' }],
    ['close', {}],
  ]) {
    for (const address of ['%0', 'api:%1'])
      expect(await outcomeOf(scene.call(tool, { address, ...input }))).toBe('instance_mismatch');
  }
  expect(await strangers.changes()).toEqual([]);
  await expectRecovery(world, scene);
});

test('every call gives up on a tmux that is stopped, and both go on when it does', async ({ world }) => {
  const scene = await busyScene(world);
  const server = await stopServer(world);
  scene.tui.press('Enter');
  const [fromTools, fromCli] = await Promise.all([
    everyTool(scene.call, scene.own),
    Promise.all(
      [['ls'], ['open', world.dir('new')], ['launch', 'api:new'], ['kill', 'api', '--yes']].map((args) =>
        outcomeOf(world.lmx(...args)),
      ),
    ),
  ]);
  expect([...(await Promise.all(scene.pending)), ...fromTools, ...fromCli]).toEqual(
    Array(12).fill(unanswered),
  );
  await scene.tui.sees('did not answer');
  scene.tui.press('Esc', '?');
  await scene.tui.sees(/new worktree/i);
  scene.tui.press('?');

  server.resume();
  await world.lmx('send', 'api:sink', 'later');
  await scene.sink.gets('later\r');
  expect(await world.sessions()).toEqual(['api']);
  await scene.call('signal', { ...scene.own, signal: 'INT' });
  expect(await scene.call('wait', { ...scene.own, exit: true })).toMatchObject({ exitCode: 130 });
  await expectRecovery(world, scene);
});

test('both can be quit while tmux is stopped', async ({ world }) => {
  endStraysAfterwards(world);
  await world.open();
  const agent = await connectAgent(world);
  await agent.launch();
  const tui = await world.openTui();
  await stopServer(world);
  await expect.poll(() => childrenOf(tui.pid)).not.toEqual([]);
  tui.press('q');
  process.kill(agent.pid, 'SIGTERM');
  expect(await tui.exited()).toBe(0);
  await expect.poll(() => isAlive(agent.pid)).toBe(false);
});

test('a write that meets a stopped tmux says that its outcome is unknown', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  await world.as('lead')('lease', 'acquire', 'api:sink');
  const send = await holdTmuxCall(world, ['--as', 'lead', 'send', 'api:sink', 'maybe'], {
    matching: 'load-buffer',
  });
  const server = await stopServer(world);
  expect((await send.answer()).error.code).toBe('outcome_unknown');
  server.resume();
  await world.as('lead')('send', 'api:sink', 'later');
  await expect.poll(sink.received).toMatch(/^(maybe\r)?later\r$/);
  expect(await world.ask(sink.paneId, '#{pane_input_off}')).toBe('1');
  expect(await world.tmux('list-buffers')).toBe('');
});

const calls = {
  send: ['send', 'api:shell', 'stale'],
  run: ['run', 'api:shell', 'echo stale'],
  signal: ['signal', 'api:shell', 'INT'],
  acquire: ['--as', 'lead', 'lease', 'acquire', 'api:shell'],
  kill: ['kill', 'api:shell', '--yes'],
  'kill of a workspace': ['kill', 'api', '--yes'],
  launch: ['launch', 'api:new'],
};
/** Later clients only repeat a look. */
const MOST_STEPS = 8;

test.for(Object.keys(calls))(
  'a restart before any step of %s changes nothing in the new server',
  async (name, { world }) => {
    endStraysAfterwards(world);
    for (let nth = 2; nth <= MOST_STEPS; nth++) {
      await world.open();
      const call = await holdTmuxCall(world, calls[name], { nth });
      if (!call.isHeld) return;
      // A kill may have closed the last pane, and the server with it.
      await world.killServer().catch(() => {});
      const strangers = await startStrangers(world);
      expect((await call.answer()).error?.code, `step ${nth}`).not.toBe('internal');
      expect(await strangers.changes(), `step ${nth}`).toEqual([]);
      await world.killServer();
    }
  },
);

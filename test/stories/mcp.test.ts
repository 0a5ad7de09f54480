import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { codeOf, failureOf, test } from '../support/world.js';

test('the tools are described for a model, and bad arguments get our error', async ({ world }) => {
  const agent = await connectAgent(world);
  const { tools } = await agent.client.listTools();
  expect(tools.map(({ name }) => name.replace('sys_terminal_', '')).sort()).toEqual([
    'close',
    'launch',
    'lease',
    'list',
    'read',
    'run',
    'send',
    'signal',
    'sys_agent_answer',
    'sys_agent_launch',
    'sys_agent_prompt',
    'wait',
  ]);
  expect(tools.filter(({ annotations }) => annotations.readOnlyHint)).toHaveLength(4);
  expect(await world.sessions()).toEqual([]);

  expect((await failureOf(agent.launch('s1', 'zsh'))).message).toContain('declared ones are: bash');
  for (const input of [
    { command: 'x' },
    { address: 'api:shell', command: 5 },
    { address: 'api:shell', cmd: 'x' },
  ]) {
    expect(await failureOf(agent.call('run', input))).toMatchObject({
      code: 'bad_input',
      hint: expect.any(String),
    });
  }
  expect((await world.cli(['setup'])).stdout).toMatch(/Claude Code[^]*Codex[^]*Gemini CLI[^]*opencode/);
});

test('each agent has its own terminals, and sees no others unless they are shared, handed over or in scope', async ({
  world,
}) => {
  world.write('.config/leasemux/leasemux.yaml', 'terminals:\n  common: { shared: yes }\n');
  const [one, two] = await Promise.all([connectAgent(world), connectAgent(world, ['--as', 'two'])]);
  const [mine, theirs, common] = [
    await one.launch('a b/c'),
    await two.launch('a b/c'),
    await one.launch('s1', 'common'),
  ];
  expect(mine.launched.address).toMatch(/^api:[\w.-]+$/);
  const seenBy = async (agent) => (await agent.call('list')).terminals.map(({ address }) => address);
  expect(await seenBy(two)).toEqual([theirs.launched.address, common.launched.address]);
  for (const address of [mine.launched.address, 'api:shell', '%0', 'api']) {
    for (const tool of ['read', 'close'])
      expect(await codeOf(two.call(tool, { address }))).toBe('not_allowed');
  }

  await mine('lease', { action: 'handoff', to: 'two' });
  const handed = two.at({ address: mine.launched.address });
  await handed('lease', { action: 'acquire' });
  expect((await handed.run('echo now mine')).output).toBe('now mine\n');

  await world.open('web');
  const wide = await connectAgent(world, ['--scope', 'workspace']);
  expect(await seenBy(wide)).toHaveLength(4);
  expect(await codeOf(wide.call('read', { address: 'web:shell' }))).toBe('not_allowed');
});

test('after a takeover the agent waits and goes on, and no lease resizes its pane', async ({ world }) => {
  const shell = await (await connectAgent(world, ['--as', 'lead'])).launch();
  const { address } = shell.launched;
  const height = () => world.ask('%1', '#{pane_height}');
  const before = await height();
  await world.lmx('lease', 'take', address);
  expect(await failureOf(shell.run('true'))).toMatchObject({
    code: 'lease_held',
    hint: expect.stringContaining('Wait'),
  });

  const waiting = shell('lease', { action: 'acquire', wait_ms: 30_000 });
  await world.lmx('lease', 'release', address);
  expect((await waiting).lease.holder).toBe('lead');
  expect((await shell.run('echo on')).output).toBe('on\n');
  await shell('lease', { action: 'release' });
  expect(await height()).toBe(before);
});

test('a server renews while it lives, releases as it exits, and after a restart finds its terminals', async ({
  world,
}) => {
  await world.open();
  const inPane = { env: { TMUX: `${world.socket},1,0`, TMUX_PANE: '%0' } };
  const first = await connectAgent(world, [], inPane);
  const shell = await first.launch();
  await shell.run('kept=yes; sleep 0');
  const lease = await world.lease('%1');
  expect(lease.holder).toBe('api:shell');
  expect(Date.parse(lease.expiresAt) - Date.now()).toBeLessThan(27_000);
  await expect
    .poll(async () => (await world.lease('%1')).expiresAt, { interval: 500 })
    .not.toBe(lease.expiresAt);

  await first.client.close();
  await expect.poll(() => world.ask('%1', '#{pane_input_off}')).toBe('0');
  const again = await (await connectAgent(world, [], inPane)).launch();
  expect(again.launched.status).toBe('already_running');
  expect((await again.run('echo $kept')).output).toBe('yes\n');
  expect((await world.lease('%1')).holder).toBe('api:shell');
});

test('an hour after its agent has gone, only an idle shell that the user never took is closed', async ({
  world,
}) => {
  const agent = await connectAgent(world, ['--as', 'lead']);
  await agent.launch('idle');
  await (await agent.launch('busy')).run('sleep 600 &');
  await agent.launch('taken');
  await world.lmx('lease', 'take', 'api:lead.bash.taken');
  await agent.client.close();
  await world.lmx('lease', 'release', 'api:lead.bash.taken');

  const namesAfter = async (minutes) => {
    const clock = world.write(
      'clock.cjs',
      `const { now } = Date; Date.now = () => now() + ${minutes * 60_000};`,
    );
    const { workspaces } = await world.lmx('ls', { env: { NODE_OPTIONS: `--require ${clock}` } });
    return workspaces[0].terminals.map(({ name }) => name.replace('lead.bash.', ''));
  };
  expect(await namesAfter(55)).toEqual(['shell', 'idle', 'busy', 'taken']);
  expect(await namesAfter(65)).toEqual(['shell', 'busy', 'taken']);
});

test('the working directory may be overridden only where that is declared, and never out of the root', async ({
  world,
}) => {
  world.write(
    'api/.leasemux.yaml',
    'terminals:\n  fixed: { cwd: sub, env: { CI: 1 } }\n  free: { cwd: sub, allow_cwd_override: true }\n',
  );
  for (const folder of ['api/sub', 'api/other']) world.dir(folder);
  symlinkSync(world.home, world.path('api/out'));
  await world.lmx('trust', 'api');
  const agent = await connectAgent(world);
  const directoryOf = async (terminal, cwd) =>
    (await (await agent.launch(`in ${cwd}`, terminal, { cwd })).run('echo $PWD $CI')).output
      .replace(world.home, '')
      .trim();

  expect(await directoryOf('fixed', './')).toBe('/api/sub 1');
  expect(await directoryOf('free', '')).toBe('/api/sub');
  expect(await directoryOf('free', 'other')).toBe('/api/other');
  for (const [terminal, cwd] of [
    ['fixed', 'other'],
    ['free', '..'],
    ['free', 'out'],
    ['free', '/'],
  ]) {
    expect(await codeOf(directoryOf(terminal, cwd))).toBe('not_allowed');
  }
});

test('errors name tools and their arguments, never CLI commands or flags', async ({ world }) => {
  world.write('.config/leasemux/leasemux.yaml', 'terminals:\n  broken: { command: "exit 3" }\n');
  const agent = await connectAgent(world, ['--as', 'one']);
  const shell = await agent.launch();
  const { address } = shell.launched;
  const expectError = async (call, code, words = '') => {
    const failure = await failureOf(call);
    const text = `${failure.message} ${failure.hint}`;
    expect(failure).toMatchObject({ code, hint: expect.stringMatching(/\w/) });
    expect(text).not.toMatch(/--[a-z]|\blmx [a-z]/);
    expect(text).toContain(words);
  };

  // No validator accepts an object.
  const valid = { terminal: 'bash', session: 's1', command: 'true', signal: 'INT' };
  for (const { name, inputSchema } of (await agent.client.listTools()).tools) {
    const names = Object.keys(inputSchema.properties);
    for (const key of names) {
      const ofAgentTools = name.startsWith('sys_agent_') && { agent: 'claude', address: 'api:x', text: 'x' };
      const filled = Object.entries({
        ...valid,
        ...ofAgentTools,
        action: key === 'to' ? 'handoff' : 'acquire',
      });
      const input = { ...Object.fromEntries(filled.filter(([one]) => names.includes(one))), [key]: {} };
      await expectError(agent.call(name.replace('sys_terminal_', ''), input), 'bad_input', `${key} must be`);
    }
  }

  await expect(agent.call('nope')).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('sys_terminal_run'),
  });
  await expectError(shell('wait'), 'bad_input', 'quiet_ms');
  await expectError(shell('wait', { match: '(' }), 'bad_input', 'match');
  await expectError(shell('wait', { match: 'never', timeout_ms: 1 }), 'timeout');
  await expectError(shell('send', { text: '\x1b' }), 'bad_input', 'keys');
  await expectError(shell('send', { keys: 'Entr' }), 'bad_input');
  await expectError(shell('send', { keys: 'a'.repeat(5000) }), 'too_large', 'keys');
  await expectError(shell('read', { cursor: 'x' }), 'bad_input');
  await expectError(shell('signal', { signal: 'NOPE' }), 'bad_input');
  await expectError(shell('lease', { action: 'handoff' }), 'bad_input', 'to is required');
  await expectError(shell('lease', { action: 'handoff', to: 'one' }), 'bad_input');
  await expectError(shell('launch', { cwd: '/' }), 'not_allowed');
  await expectError(agent.launch('s1', 'broken'), 'launch_failed', 'sys_terminal_');
  for (const missing of ['nowhere:x', 'api:x', '%999'])
    await expectError(agent.call('read', { address: missing }), 'not_found');
  await shell.run('sleep 100', { timeout_ms: 100 });
  await expectError(shell.run('true'), 'terminal_busy', 'sys_terminal_wait');
  await world.cli(['lease', 'take', address]);
  await expectError(shell('send', { text: 'x' }), 'lease_held', 'wait_ms');
});

import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { codeOf, failureOf, test } from '../support/world.js';

const USER_FILE = `
agents:
  helper: {login_env: [HELPER_TOKEN]}
profiles:
  brief: {limits: {max_lines: 50}, env: {DB_PASSWORD: {from: command, ref: echo hunter2}}}
  ruled: {commands: {deny: [rm]}}
`;

/** The agent saves its environment in a file that is named after its prompt. */
async function setUp(world) {
  world.program('helper', 'env >~/"$1.new"; mv ~/"$1.new" ~/"$1"; echo ready; exec cat');
  world.write('.config/leasemux/leasemux.yaml', USER_FILE);
  Object.assign(world.env, { HELPER_TOKEN: 'own-login', OTHER_TOKEN: 'not-yours' });
  world.write('api/.leasemux.yaml', 'worktree: {setup: [env >setup.new && mv setup.new setup-env]}\n');
  await world.git('api', 'init', '-b', 'main');
  await world.git('api', 'add', '.');
  await world.git('api', 'commit', '-m', 'first');
  const as = (actor, env?) =>
    world.authority({ actor, cwd: world.path('api'), env: { ...world.env, ...env } });
  const user = await as(undefined);
  await user.call('trust', {});
  await user.call('open', {});
  const read = async (file) => {
    await expect.poll(() => existsSync(world.path(file))).toBe(true);
    return world.readFile(file);
  };
  return { as, user, read };
}

async function connectLead(world, args, options?) {
  const server = await connectAgent(world, args, options);
  const launchAgent = (input) => server.call('sys_agent_launch', { agent: 'helper', session: 'a', ...input });
  return { ...server, launchAgent };
}

test("an agent in a worktree has only its own login, and keeps its lead's restrictions", async ({
  world,
}) => {
  const { as, user, read } = await setUp(world);
  // Some agents give their MCP servers no login variables.
  const env = { HELPER_TOKEN: undefined };
  const lead = await connectLead(world, ['--as', 'api:shell', '--profile', 'brief'], { env });
  const { address, status } = await lead.launchAgent({ branch: 'fix', prompt: 'first' });
  expect(status).toBe('launched');
  expect(await read('first')).toContain('HELPER_TOKEN=own-login');
  expect(await read('first')).not.toMatch(/not-yours|hunter2/);
  expect(await read('api-fix/setup-env')).not.toMatch(/not-yours|own-login/);
  expect(await lead.launchAgent({ branch: 'fix', prompt: 'again' })).toMatchObject({
    status: 'already_running',
    warnings: [expect.stringContaining('not delivered')],
  });
  expect(await codeOf(lead.launchAgent({ branch: 'main' }))).toBe('not_allowed');

  expect((await lead.call('list')).terminals).toMatchObject([{ address }]);
  await lead.call('wait', { address, match: 'ready' });
  expect((await lead.call('read', { address })).screen).toContain('ready');
  const stranger = await connectLead(world, ['--as', 'stranger', '--scope', 'workspace']);
  expect(await codeOf(stranger.call('read', { address }))).toBe('not_allowed');
  expect(await codeOf(stranger.launchAgent({ branch: 'fix' }))).toBe('not_allowed');

  await user.call('save', {});
  await world.killServer();
  await user.call('restore', {});
  expect((await user.call('ls', { target: address })).workspaces[0].terminals).toMatchObject([
    { lead: 'api:shell' },
  ]);
  const actor = /^LEASEMUX_ACTOR=(.*)/m.exec(await read('first'))[1];
  for (const caller of [await as(actor), await as('alias', { LEASEMUX_ACTOR: actor })]) {
    expect(await codeOf(caller.call('read', { target: 'api:shell' }))).toBe('not_allowed');
    expect(await codeOf(caller.call('log', {}))).toBe('not_allowed');
    expect(await codeOf(caller.call('launch', { target: ':extra' }))).toBe('not_allowed');
  }
  const itsServer = await connectAgent(world, ['--as', actor], { cwd: world.path('api-fix') });
  const { launched } = await itsServer.launch();
  expect((await user.call('ls', { target: launched.address })).workspaces[0].terminals).toMatchObject([
    { profiles: ['brief'] },
  ]);
  expect((await lead.call('close', { address })).status).toBe('closed');
});

test('a lead with command rules, or a confined one whose agent has no sandbox, creates nothing', async ({
  world,
}) => {
  const { as, user } = await setUp(world);
  const lead = await as('lead');
  for (const [profile, reason] of [
    ['ruled', 'command rules'],
    ['read-only', /cannot (run in a sandbox|add or remove worktrees)/],
  ]) {
    await user.call('config.set', { name: 'agent_profile', value: profile });
    for (const call of [
      () => lead.call('delegate', { agent: 'helper', session: 'a', branch: 'fix' }),
      () => lead.call('launch', { target: 'api:a', agent: 'helper' }),
    ])
      expect((await failureOf(call())).message).toMatch(reason);
    expect(await codeOf(lead.call('worktree.add', { branch: 'fix', agent: 'helper' }))).toBe('not_allowed');
  }
  expect(existsSync(world.path('api-fix'))).toBe(false);
});

test('at most 8 agents run below one lead, 2 levels deep', async ({ world }) => {
  const { as, user } = await setUp(world);
  const launch = async (actor, name) =>
    (await as(actor)).call('launch', { target: `api:${name}`, agent: 'helper' });
  await launch('api:shell', 'child');
  await launch('api:child', 'grandchild');
  expect((await failureOf(launch('api:grandchild', 'x'))).message).toContain('2 levels');

  const names = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
  const results = await Promise.allSettled(names.map((name) => launch('api:shell', name)));
  expect(results.flatMap((result) => result.reason?.code ?? [])).toEqual(['operation_capacity']);
  expect(await codeOf(launch('api:child', 'x'))).toBe('operation_capacity');
  await user.call('kill', { target: 'api:grandchild' });
  await launch('api:child', 'x');

  const { stdout } = await world.cli(['ls']);
  expect(stdout).toMatch(/^ {2}api:shell .*\n {4}api:child .*\n {6}api:x /m);
});

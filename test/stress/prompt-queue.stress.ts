import { expect } from 'vitest';
import { createAgentAuthority } from '../../src/core/operations/agent-authority.js';
import { agentIn, filesWith, target } from '../support/prompted-agent.js';
import { codeOf, lmxArgv, test } from '../support/world.js';

test("a prompt waits out a dialog, a draft and another's lease", async ({ world }) => {
  const agent = await agentIn(world);
  const bot = await world.authority({ actor: 'bot' });
  await agent.send('DIALOG');
  await agent.until('blocked');
  expect(await agent.queue('next', bot.call)).toMatchObject({
    outcome: 'scheduled',
    reason: 'the agent shows a dialog',
    warnings: [expect.stringContaining('lmx watch')],
  });
  await agent.round();
  await agent.call('lease.take', { target });
  await agent.send(undefined, { keys: 'Enter' });
  await agent.until('idle');
  await agent.round();
  await agent.send('draft', { enter: false });
  await agent.call('lease.release', { target });
  await agent.round();
  expect(await agent.queued()).toMatchObject([{ state: 'waiting' }]);
  await agent.send(undefined, { keys: 'Enter' });
  await expect.poll(() => agent.round().then(agent.heard)).toEqual(['DIALOG', 'APPROVED', 'draft', 'next']);
  expect((await agent.call('log', {})).events.at(-1)).toMatchObject({
    actor: 'bot',
    action: 'send',
    outcome: 'submitted',
  });
});

test('a prompt reaches neither the shell that is left, nor the next agent, and 100 is the limit', async ({
  world,
}) => {
  const agent = await agentIn(world);
  await agent.send('HOLD');
  const { id } = await agent.queue('touch oops');
  for (let count = 1; count < 100; count++) await agent.queue(`more ${count}`);
  expect(await codeOf(agent.queue('one too many'))).toBe('operation_capacity');
  await agent.call('signal', { target, signal: 'KILL' });
  await expect.poll(async () => (await agent.call('status', { target })).agent).toBe(null);
  await agent.round();
  expect(await codeOf(agent.queue('touch oops'))).toBe('bad_input');
  await agent.start();
  await agent.round();
  expect(agent.heard()).toEqual(['HOLD']);
  await world.killServer();
  expect((await agent.queued())[0]).toMatchObject({ id, state: 'failed', text: 'touch oops' });
  expect((await agent.call('queue.rm', { id })).prompts).toHaveLength(99);
  expect(filesWith(world, 'touch oops')).toEqual([]);
});

test('a delivery that is killed is listed, and not repeated', async ({ world }) => {
  const agent = await agentIn(world);
  await agent.send('HOLD');
  await agent.queue('only once');
  world.write('habits', 'deaf');
  world.write('release');
  const deliverer = world.start([...lmxArgv, 'watch']);
  await agent.shows('only once');
  deliverer.child.kill('SIGKILL');
  await deliverer;
  world.write('habits');
  await agent.send(undefined, { keys: 'Enter' });
  await agent.until('idle');
  await agent.round();
  expect(await agent.queued()).toMatchObject([{ state: 'failed', text: 'only once' }]);
  expect(agent.heard()).toEqual(['HOLD', 'only once']);
});

test("the sender's scope applies at delivery, and to listing", async ({ world }) => {
  const agent = await agentIn(world);
  const options = { env: world.env, cwd: world.path('api'), actor: 'bot', scope: 'own', backend: 'tmux' };
  const bot = await createAgentAuthority(options);
  world.cleanups.push(() => bot.close());
  await agent.send('HOLD');
  await agent.call('lease.take', { target });
  await agent.call('lease.handoff', { target, to: 'bot' });
  await bot.call('lease.acquire', { target });
  await agent.queue('from the bot', bot.call);
  const mine = await agent.queue('from the user');
  expect(await agent.queued(bot.call)).toHaveLength(2);
  expect(await codeOf(bot.call('queue.rm', { id: mine.id }))).toBe('not_allowed');
  await bot.call('lease.release', { target });
  expect(await agent.queued(bot.call)).toEqual([]);
  world.write('release');
  await expect.poll(() => agent.round().then(agent.heard)).toEqual(['HOLD', 'from the user']);
  expect(await agent.queued()).toMatchObject([
    { actor: 'bot', state: 'failed', reason: expect.stringContaining('may no longer') },
  ]);
});

test("the sender's profile applies at delivery, even if the preference has been removed", async ({
  world,
}) => {
  const agent = await agentIn(world);
  world.write('.config/leasemux/leasemux.yaml', 'profiles: { mine: { sandbox: full-access } }');
  await agent.call('config.set', { name: 'agent_profile', value: 'mine' });
  await agent.send('HOLD');
  await agent.queue('from the bot', (await world.authority({ actor: 'bot' })).call);
  await agent.call('config.unset', { name: 'agent_profile' });
  world.write('.config/leasemux/leasemux.yaml', 'profiles: { mine: { sandbox: read-only } }');
  world.write('release');
  await expect
    .poll(() => agent.round().then(() => agent.queued()))
    .toMatchObject([{ state: 'failed', reason: expect.stringContaining('may no longer') }]);
  expect(agent.heard()).toEqual(['HOLD']);
});

import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { agentIn, filesWith, target } from '../support/prompted-agent.js';
import { watchersOf } from '../support/watchers.js';
import { failureOf, test } from '../support/world.js';

test('the watcher and other rounds deliver in order, once, and leave no text behind', async ({ world }) => {
  const agent = await agentIn(world, { watcher: true });
  expect(await agent.queue('HOLD')).toEqual({ outcome: 'submitted' });
  const { id } = await world.lmx('send', target, '--when-idle', 'zebra one', '--operation-id', 'a');
  const dropped = await agent.queue('zebra dropped');
  await agent.queue('zebra two');
  await agent.call('queue.rm', { id: dropped.id }, { operationId: 'b' });
  expect((await world.lmx('queue', 'ls', target)).prompts).toMatchObject([
    { id, terminal: target, actor: 'you', text: 'zebra one' },
    { text: 'zebra two' },
  ]);
  expect((await world.cli(['queue'])).stdout).toMatch(/api:shell +you +waiting +zebra one/);
  expect(filesWith(world, 'zebra')).toHaveLength(2);
  await expect.poll(() => watchersOf(world)).toHaveLength(1);
  world.write('release');
  await expect.poll(agent.heard).toContain('zebra one');
  await agent.call('config.set', { name: 'watcher', value: 'false' });
  await expect.poll(() => Promise.all([1, 2, 3].map(agent.round)).then(() => agent.queued())).toEqual([]);
  expect(agent.heard()).toEqual(['HOLD', 'zebra one', 'zebra two']);
  expect(filesWith(world, 'zebra')).toEqual([]);
});

test('concurrent callers wait behind the queue, and each gets its own answer', async ({ world }) => {
  const agent = await agentIn(world);
  await agent.send('HOLD');
  await agent.queue('queued');
  const first = world.cli(['prompt', target, '--stdin', '--operation-id', 'a'], { input: 'zebra' });
  const second = agent.call('prompt', { target, text: 'second' });
  world.write('release');
  expect(await first).toMatchObject({ status: 0, stdout: 're: zebra\n' });
  expect(await second).toMatchObject({ status: 'done', answer: 're: second' });
  expect(agent.heard().slice(0, 2)).toEqual(['HOLD', 'queued']);
  expect(filesWith(world, 'zebra')).toEqual([]);
});

test('a timeout says whether the prompt was sent, and a dialog is not success', async ({ world }) => {
  const agent = await agentIn(world);
  const { client } = await connectAgent(world, ['--scope', 'workspace']);
  const input = { address: target, text: 'HOLD', timeout_ms: 300 };
  expect(
    (await client.callTool({ name: 'sys_agent_prompt', arguments: input })).structuredContent,
  ).toMatchObject({
    status: 'timeout',
    sent: true,
    hint: expect.stringContaining('sys_terminal_wait'),
  });
  expect(await failureOf(world.lmx('prompt', target, 'late', '--timeout', '300ms'))).toMatchObject({
    status: 124,
    sent: false,
    message: expect.stringContaining('is working'),
  });
  world.write('release');
  const { status, stdout } = await world.cli(['prompt', target, 'DIALOG', '--json']);
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { status: 'blocked', answer: null }]);
  expect(agent.heard()).toEqual(['HOLD', 'DIALOG']);
});

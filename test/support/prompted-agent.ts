import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { project } from './world.js';

export const target = 'api:shell';

export const filesWith = (world, text) =>
  readdirSync(world.state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));

/** The fake agent, started by hand in a shell. */
export async function agentIn(world, { watcher = false } = {}) {
  symlinkSync(`${project}/test/support/lagging-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')}`);
  const { call } = await world.authority();
  await call('config.set', { name: 'watcher', value: String(watcher) });
  await world.open();
  const log = () => world.readFile('agent.log').split('\n').filter(Boolean).map(JSON.parse);
  const agent = {
    call,
    send: (text, more) => call('send', { target, text, ...more }),
    queue: (text, by = call) => by('send', { target, text, whenIdle: true }),
    queued: async (by = call) => (await by('queue.ls', {})).prompts,
    heard: () => log().flatMap(({ argv, prompt }) => (argv ? [] : [prompt ?? 'APPROVED'])),
    round: () => call('watch', {}),
    until: (...status) => call('wait', { target, status: status.join() }),
    shows: (text) => expect.poll(async () => (await call('read', { target })).text).toMatch(text),
    async start() {
      await agent.send('claude');
      await expect
        .poll(async () => await call('status', { target }))
        .toMatchObject({ agent: 'claude', status: expect.stringMatching(/idle|done/) });
    },
  };
  await agent.start();
  return agent;
}

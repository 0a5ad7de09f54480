// What the watcher costs beside agents that are at rest.
import { symlinkSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { watchersOf } from '../test/support/watchers.js';
import { project, test } from '../test/support/world.js';
import { residentMiB } from './support/memory.js';
import { shareOfCore } from './support/processor-time.js';
import { reportShare } from './support/report.js';

const SETTLE_MS = 10_000;

test('the watcher', async ({ world }) => {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  const user = await world.authority();
  await user.call('open', { dir: world.dir('api') });
  const targets = Array.from({ length: 20 }, (_, index) => `api:agent${index}`);
  const program = [process.execPath, world.path('lib/claude')];
  for (const target of targets) await user.call('launch', { target, program });
  for (const target of targets) await user.call('wait', { target, status: ['idle'] });
  await pause(SETTLE_MS);

  const [watcher] = watchersOf(world);
  const server = Number(await world.tmux('display', '-p', '#{pid}'));
  reportShare(
    'Watcher and tmux, 20 agents at rest',
    await shareOfCore([watcher, server], 60_000),
    { atMost: 1 },
    `${residentMiB(watcher).toFixed(0)} MiB`,
  );
});

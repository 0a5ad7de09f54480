// What a TUI costs while nobody touches it.
import { symlinkSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { watchersOf } from '../test/support/watchers.js';
import { project, test } from '../test/support/world.js';
import { median, timed } from './support/compare.js';
import { growTo } from './support/crowd.js';
import { residentMiB } from './support/memory.js';
import { ifInstalled, offline } from './support/peers.js';
import { shareOfCore } from './support/processor-time.js';
import { reportRatio, reportShare, reportTime } from './support/report.js';

const MINUTES = Number(process.env.BENCH_MINUTES ?? 5);
const SETTLE_MS = 15_000;
/** Long enough for the TUI to stop polling after a change. */
const REST_MS = 10_000;
const CHANGES = 6;
const size = { columns: 120, rows: 40 };

/** Ten git checkouts of ten terminals, two of them agents. */
async function crowdWithAgents(world) {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  for (let index = 0; index < 10; index++) await world.git(`project${index}`, 'init');
  await growTo(world, 100);
  const agents = Array.from({ length: 20 }, (_, index) => `project${index >> 1}:shell${index % 2}`);
  for (const address of agents) await world.lmx('send', address, `node ${world.path('lib/claude')}`);
  for (const address of agents) await world.screenShowing(address, /shortcuts/);
  return agents;
}

/** Each change is made behind leasemux's back, and at another point between two samples of tmux. */
async function slowestChange(world, tui) {
  const times = [];
  for (let index = 0; index < CHANGES; index++) {
    await pause(REST_MS + 300 * index);
    await world.tmux('send-keys', '-t', 'project0:shell2', ...(index % 2 ? ['C-c'] : ['sleep 600', 'Enter']));
    times.push(await timed(() => tui.sees(index % 2 ? /shell2 +idle/ : /shell2 +running/)));
  }
  return Math.max(...times);
}

/** The first start compiles the program to write the code cache, and keeps some of that memory. */
async function memoryOfFirstStart(world) {
  const tui = await world.openTui(size);
  await pause(SETTLE_MS);
  const mib = residentMiB(tui.pid, { except: watchersOf(world)[0] });
  tui.press('q');
  await tui.exited();
  return mib;
}

test('the idle TUI', async ({ world }) => {
  const agents = await crowdWithAgents(world);
  const server = Number(await world.tmux('display', '-p', '#{pid}'));
  const uncachedMiB = await memoryOfFirstStart(world);
  const tui = await world.openTui(size);
  const peer = await ifInstalled('ccmanager', async (path) => {
    await world.git('project0', 'commit', '--allow-empty', '--message', 'Start');
    const env = { HOME: world.dir('peer-home') };
    const started = world.inTerminal(offline([path]), { ...size, cwd: world.path('project0'), env });
    await started.sees(/main|master/);
    return started;
  });
  await tui.sees('shortcuts');
  await pause(SETTLE_MS);

  const [watcher] = watchersOf(world);
  const memory = { lmx: [], peer: [] };
  const sampler = setInterval(() => {
    memory.lmx.push(residentMiB(tui.pid, { except: watcher }));
    if (peer) memory.peer.push(residentMiB(peer.pid));
  }, MINUTES * 1000);
  const atRest = await shareOfCore([tui.pid, server, watcher], MINUTES * 60_000);
  clearInterval(sampler);
  reportShare('Idle TUI, watcher and tmux, 100 terminals, 20 agents', atRest, { atMost: 1 });
  const mib = { unit: 'MiB' };
  reportRatio('Its memory ÷ ccmanager', median(memory.lmx), peer && median(memory.peer), {
    ...mib,
    atMost: 0.75,
  });
  reportRatio('The same, before there is a code cache', uncachedMiB, peer && median(memory.peer), mib);
  reportRatio("The watcher's memory ÷ the TUI's", residentMiB(watcher), median(memory.lmx), mib);
  const [first, last] = [memory.lmx.slice(0, 6), memory.lmx.slice(-6)].map(median);
  reportRatio(`Its memory after ${MINUTES} minutes ÷ at the start`, last, first, { ...mib, atMost: 1.05 });

  reportTime('The slowest change to be shown after a rest', await slowestChange(world, tui), {
    atMost: 2000,
  });

  world.write('habits', 'spin');
  for (const address of agents) await world.lmx('send', address, 'HOLD');
  await tui.sees('● 20');
  await pause(SETTLE_MS);
  const watched = await shareOfCore([tui.pid, server, watcher], 60_000);
  tui.kill();
  await world.lmx('config', 'set', 'watcher', 'false');
  const unwatched = await shareOfCore([server], 30_000);
  reportShare(
    'The same with all 20 at work, less tmux alone',
    watched - unwatched,
    {},
    `tmux alone ${unwatched.toFixed(2)}%`,
  );
});

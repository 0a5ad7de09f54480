import { expect } from 'vitest';
import { lmxArgv, test, World } from '../test/support/world.js';
import { interleave, median } from './support/compare.js';
import { costOf } from './support/cost.js';
import { reportRatio } from './support/report.js';

const ROUNDS = 5;
const notesPeak = `process.on('exit', () =>
  require('node:fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)));`;

function layoutOf(world, terminals) {
  const windows = Array.from({ length: terminals }, (_, index) => ({
    window_name: `shell${index}`,
    panes: [''],
  }));
  return world.write('layout.json', JSON.stringify({ windows }));
}

async function awaitPrompts(world, total) {
  const atPrompt = async () =>
    (await world.lmx('ls')).workspaces
      .flatMap(({ terminals }) => terminals)
      .filter(({ status, since }) => status === 'idle' && since).length;
  await expect.poll(atPrompt, { timeout: 120_000, interval: 300 }).toBe(total);
}

/** Compares the time until a command returns, and its peak memory. `prepare` runs before each round. */
async function compareSizes(small, work, size, args, prepare) {
  const large = new World();
  small.cleanups.push(() => large.close());
  const peaks = new Map([small, large].map((world) => [world, []]));
  const contender = (world, count) => async (round) => {
    const settle = await prepare(world, count, round);
    const [node, lmx] = lmxArgv;
    const { clock } = await costOf(world, [
      node,
      '--require',
      world.write('peak.cjs', notesPeak),
      lmx,
      ...args,
    ]);
    peaks.get(world).push(Number(world.readFile('peak')) / 1024);
    await settle?.();
    return clock;
  };
  const ms = await interleave({ small: contender(small, size), large: contender(large, 10 * size) }, ROUNDS);
  reportRatio(work, ms.large, ms.small, { atMost: 10 });
  reportRatio('Its peak memory', median(peaks.get(large)), median(peaks.get(small)), {
    unit: 'MiB',
    atMost: 10,
  });
}

test('kill', ({ world }) =>
  compareSizes(world, 'kill, 200 terminals ÷ 20', 20, ['kill', 'api', '--yes'], async (world, count) => {
    await world.lmx('open', world.dir('api'), '--layout', layoutOf(world, count));
    await awaitPrompts(world, count);
  }));

test('restore', ({ world }) =>
  compareSizes(
    world,
    'restore, 30 workspaces of 3 terminals ÷ 3',
    3,
    ['restore'],
    async (world, count, round) => {
      const settle = () => awaitPrompts(world, 3 * count);
      if (round === 0) {
        for (let index = 0; index < count; index++)
          await world.lmx('open', world.dir(`project${index}`), '--layout', layoutOf(world, 3));
        await settle();
      }
      await world.killServer();
      return settle;
    },
  ));

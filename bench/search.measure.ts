// How the cost of `search` grows. The text is on one line of the last terminal, so everything is read.
import { expect } from 'vitest';
import { lmxArgv, test, World } from '../test/support/world.js';
import { interleave, median } from './support/compare.js';
import { costOf } from './support/cost.js';
import { reportRatio } from './support/report.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 11);
const NOTE_PEAK = `process.on('exit', () => require('fs').appendFileSync('peaks', process.resourceUsage().maxRSS + ' '));`;

async function fill(world, { terminals, lines }) {
  world.write('.tmux.conf', `set -g history-limit ${2 * lines}\n`);
  const print = world.program(
    'print',
    `seq -f 'GET /orders/%g 200, served from the cache in 12 ms' ${lines}; echo "$1"; exec cat`,
  );
  for (let index = 1; index <= terminals; index++) {
    const last = index === terminals ? 'needle' : 'end';
    const pane = await world.tmux('new-session', '-dP', '-F', '#{pane_id}', print, last);
    await expect.poll(() => world.tmux('capture-pane', '-p', '-t', pane)).toContain(last);
  }
  expect((await world.lmx('search', 'needle')).matches).toHaveLength(1);
}

function contender(world) {
  const [node, lmx] = lmxArgv;
  const argv = [node, '--require', world.write('peak.cjs', NOTE_PEAK), lmx, 'search', 'needle'];
  return async () => (await costOf(world, argv)).clock;
}

const peakMiB = (world) => median(world.readFile('peaks').trim().split(' ').map(Number)) / 1024;

test.for([
  ['100 terminals ÷ 10', { terminals: 10, lines: 2000 }, { terminals: 100, lines: 2000 }],
  ['200,000 lines ÷ 20,000', { terminals: 1, lines: 20_000 }, { terminals: 1, lines: 200_000 }],
])('search, %s', async ([work, smallSize, largeSize], { world: small }) => {
  const large = new World();
  small.cleanups.push(() => large.close());
  await fill(small, smallSize);
  await fill(large, largeSize);
  const ms = await interleave({ small: contender(small), large: contender(large) }, ROUNDS);
  reportRatio(`search, ${work}`, ms.large, ms.small, { atMost: 10 });
  reportRatio('Its peak memory', peakMiB(large), peakMiB(small), { unit: 'MiB', atMost: 10 });
});

import { appendEvent } from '../src/core/store/journal.js';
import { Store } from '../src/core/store/store.js';
import { lmxArgv, test, World } from '../test/support/world.js';
import { interleave } from './support/compare.js';
import { costOf } from './support/cost.js';
import { growTo } from './support/crowd.js';
import { reportRatio } from './support/report.js';

/** Compares a command in two worlds, of which one holds ten times as much. */
async function compareSizes(small, work, fill, size, args) {
  const large = new World();
  small.cleanups.push(() => large.close());
  await fill(small, size);
  await fill(large, 10 * size);
  const contender = (world) => async () => (await costOf(world, [...lmxArgv, ...args])).clock;
  const ms = await interleave({ small: contender(small), large: contender(large) }, 11);
  reportRatio(work, ms.large, ms.small, { atMost: 10 });
}

function fillJournal(world, count) {
  const store = new Store(world.state, world.socket);
  for (let index = 0; index < count; index++) {
    const event = { actor: 'reviewer', action: 'send', outcome: 'submitted', fence: index, length: 20 };
    appendEvent(store, { ...event, terminal: `api:shell${index % 10}` });
  }
  store.close();
}

test('ls', ({ world }) => compareSizes(world, 'ls, 1,000 terminals ÷ 100', growTo, 100, ['ls']));
test('log', ({ world }) => compareSizes(world, 'log, 100,000 events ÷ 10,000', fillJournal, 10_000, ['log']));

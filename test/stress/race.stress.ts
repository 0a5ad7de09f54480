import { blockingHooks, race } from '../support/race.js';
import { test } from '../support/world.js';

test.for([
  ['no hooks', ''],
  ['blocking hooks', blockingHooks],
])('1,000 racing writes leave none stale or torn, with %s', { timeout: 240_000 }, ([, config], { world }) =>
  race(world, config, 1000),
);

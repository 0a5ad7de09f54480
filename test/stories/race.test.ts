import { blockingHooks, race } from '../support/race.js';
import { test } from '../support/world.js';

// The stress suite runs the same race for ten times as long, and also without hooks.
test('racing writers leave no stale or torn write', ({ world }) => race(world, blockingHooks, 100));

// Skips the tests that need Linux, on a Mac and when the macOS branches are forced. Those that need bubblewrap
// are skipped by `testWith`.
import { beforeEach } from 'vitest';
import { isMacos } from './platform.js';

/** For each reason, the start of each test's name. */
const linuxOnly = {};

beforeEach(({ task, skip }) => {
  if (!isMacos) return;
  for (const [reason, names] of Object.entries(linuxOnly))
    if (names.some((name) => task.name.startsWith(name))) skip(`needs Linux: ${reason}`);
});

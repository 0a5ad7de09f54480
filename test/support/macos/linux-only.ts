// Skips the tests that need Linux, on a Mac and when the macOS branches are forced. Those that need bubblewrap
// are skipped by `testWith`.
import { beforeEach } from 'vitest';
import { isMacos } from './platform.js';

/** For each reason, the start of each test's name. */
const linuxOnly = {
  'detecting a wait for input': [
    'a question or a REPL waits for input',
    'the answer to a waiting program',
    'run goes on after exec and in a nested shell',
  ],
  'a second Enter, which needs the bytes read': [
    'an agent with the habits "swallow"',
    'an agent with the habits "stall swallow"',
  ],
  "another process's exact environment": [
    "each workspace and launch has its caller's variables",
    "a fork has its source's variables",
  ],
  'one tmux client for all panes, which needs their modes without stty': [
    'one tmux client types the commands of all panes',
    'an open that is killed after the write',
  ],
  'the orphans of a terminal that has exited': ['prune keeps an exited terminal that has left a process'],
  "Linux's line length": ['a line that the kernel would cut'],
  'the test reads /proc': [
    "the death of the holder's process frees the lease",
    'any folder name opens',
    'a secret reaches the shell, and nothing else',
  ],
  'the test runs setsid': ['a daemon ends when its headless', 'a kill that closes its own terminal'],
};

beforeEach(({ task, skip }) => {
  if (!isMacos) return;
  for (const [reason, names] of Object.entries(linuxOnly))
    if (names.some((name) => task.name.startsWith(name))) skip(`needs Linux: ${reason}`);
});

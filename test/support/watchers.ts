import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPossible } from '../../src/core/system/files.js';
import { identify, pidOf } from '../../src/core/system/identity.js';
import { variableOf } from '../../src/core/system/processes.js';
import { sendSignal } from '../../src/core/system/terminate.js';
import { pollFor } from '../../src/core/system/waiting.js';
import { forcedBuild } from './macos/platform.js';

function isRunning(world, identity) {
  const pid = pidOf(identity);
  // With the macOS branches forced, the watcher's identity comes from ps, and ours from /proc.
  return forcedBuild ? variableOf(pid, 'HOME') === world.env.HOME : identify(pid) === identity;
}

/** The pids of the running watchers that the world's state folder names. */
export function watchersOf(world) {
  const folder = join(world.state, 'watchers');
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .map((name) => readIfPossible(join(folder, name)))
    .filter((identity) => identity && isRunning(world, identity))
    .map(pidOf);
}

/** A watcher would notice by itself that its world has gone, but only at its next round. */
export const endWatchers = (world) =>
  pollFor(() => watchersOf(world).map((pid) => sendSignal(pid, 'SIGKILL')).length === 0, {
    timeoutMs: 10_000,
  });

import { findProgram } from '../../src/core/system/files.js';

/** The command in an empty network namespace. Ours runs in one too, so that both pay for it. */
export const offline = (argv) => ['unshare', process.getuid() === 0 ? '-n' : '-cn', ...argv];

/** What `measure` makes of the peer's path, or null if the peer is not on PATH. */
export function ifInstalled(peer, measure) {
  const path = findProgram(peer, process.env);
  return path ? measure(path) : null;
}

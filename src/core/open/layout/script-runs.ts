// A start script keeps running if `open` is killed. These files let a retry wait for it instead of running it again.
import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import type { Call } from '../../context.js';
import { makeFolder, readIfPossible } from '../../system/files.js';
import { isProvenDead, ownIdentity, type ProcessIdentity } from '../../system/identity.js';

/** After this long, another `open` no longer counts as a retry. */
const RETRY_WINDOW_MS = 3_600_000;

export interface ScriptRun {
  /** A hash of the script's text and directory. */
  digest: string;
  opener: ProcessIdentity;
  process: ProcessIdentity;
}

const folderOf = ({ store }: Call, key: string) => `${store.folder}/scripts/${store.serverKey}-${key}`;

/** The file to which the script's exit status is written. */
export const statusPath = (call: Call, key: string) => `${folderOf(call, key)}/status`;

function recordedRun(call: Call, key: string): ScriptRun | null {
  return JSON.parse(readIfPossible(`${folderOf(call, key)}/run`) || 'null') as ScriptRun | null;
}

export function recordRun(call: Call, key: string, run: Omit<ScriptRun, 'opener'>): void {
  const path = `${makeFolder(folderOf(call, key))}/run`;
  writeFileSync(`${path}.new`, JSON.stringify({ ...run, opener: ownIdentity() }));
  renameSync(`${path}.new`, path);
}

export function interruptedRun(call: Call, key: string): ScriptRun | null {
  const run = recordedRun(call, key);
  return run && isProvenDead(run.opener) ? run : null;
}

/** Null if the script was killed too, or ended so long ago that what it started may no longer be running. */
export function recentStatus(call: Call, key: string): number | null {
  const path = statusPath(call, key);
  const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const text = readIfPossible(path);
  return text && age < Math.min(RETRY_WINDOW_MS, uptime() * 1000) ? Number(text) : null;
}

export function removeRun(call: Call, key: string): void {
  rmSync(folderOf(call, key), { recursive: true, force: true });
}

/** Cleans up after a failed `open`, unless another `open` has already recorded its own run. */
export function removeOwnRun(call: Call, key: string): void {
  if (recordedRun(call, key)?.opener === ownIdentity()) removeRun(call, key);
}

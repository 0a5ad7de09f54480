// A start script outlives an `open` that is killed. These files let the retry wait for it, and not run it again.
import { renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import type { Call } from '../../context.js';
import { makeFolder, readIfPossible } from '../../system/files.js';
import { isProvenDead, ownIdentity, type ProcessIdentity } from '../../system/identity.js';
import { workspaceKey } from '../../workspaces/identity.js';

/** After this long, an `open` is a new one and not a retry. */
const RETRY_MS = 3_600_000;

export interface ScriptRun {
  /** Of the script's text and directory. */
  digest: string;
  opener: ProcessIdentity;
  process: ProcessIdentity;
}

const folderOf = ({ paths, store }: Call, root: string) =>
  `${paths.state}/scripts/${store.serverKey}-${workspaceKey(root)}`;

/** Where the script leaves its exit status. */
export const statusPath = (call: Call, root: string) => `${folderOf(call, root)}/status`;

function recordedRun(call: Call, root: string): ScriptRun | null {
  return JSON.parse(readIfPossible(`${folderOf(call, root)}/run`) || 'null') as ScriptRun | null;
}

export function recordRun(call: Call, root: string, run: Omit<ScriptRun, 'opener'>): void {
  const path = `${makeFolder(folderOf(call, root))}/run`;
  writeFileSync(`${path}.new`, JSON.stringify({ ...run, opener: ownIdentity() }));
  renameSync(`${path}.new`, path);
}

export function interruptedRun(call: Call, root: string): ScriptRun | null {
  const run = recordedRun(call, root);
  return run && isProvenDead(run.opener) ? run : null;
}

/** Null if the script was killed too, or ended too long ago for what it started to be relied on. */
export function recentStatus(call: Call, root: string): number | null {
  const path = statusPath(call, root);
  const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const text = readIfPossible(path);
  return text && age < Math.min(RETRY_MS, uptime() * 1000) ? Number(text) : null;
}

export function forgetRun(call: Call, root: string): void {
  rmSync(folderOf(call, root), { recursive: true, force: true });
}

/** For an `open` that has failed. The next one may have begun its own run already. */
export function forgetOwnRun(call: Call, root: string): void {
  if (recordedRun(call, root)?.opener === ownIdentity()) forgetRun(call, root);
}

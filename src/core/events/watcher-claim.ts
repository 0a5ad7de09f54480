// A file names each tmux server's one watcher. The watcher touches it in every round, and removes it when no work
// is left. So a file that names a dead process means that the work was interrupted.
import { rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Store } from '../store/store.js';
import { isFile, makeFolder, readIfPossible } from '../system/files.js';
import { identityPattern, isProvenDead, pidOf, type ProcessIdentity } from '../system/identity.js';
import { hasProc } from '../system/processes.js';
import { sendSignal } from '../system/terminate.js';

/** Replaces a watcher that is suspended, or that ran in another pid namespace. */
const SILENCE_TIMEOUT_MS = 90_000;

const claimPath = ({ folder, serverKey }: Store) => join(folder, 'watchers', serverKey);

export const isClaimed = (store: Store) => isFile(claimPath(store));

export const claimant = (store: Store) => readIfPossible(claimPath(store));

export function isWatcherRunning(store: Store): boolean {
  const touchedAt = statSync(claimPath(store), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touchedAt > SILENCE_TIMEOUT_MS) return false;
  const identity = claimant(store) ?? '';
  if (!identityPattern.test(identity)) return false;
  // Every call asks this, and without /proc the exact answer would cost a run of ps.
  return hasProc ? !isProvenDead(identity) : sendSignal(pidOf(identity), 0);
}

/** If no watcher is running, names the process that `start` returns. Atomic across processes. */
export function claimIfFree(store: Store, start: () => ProcessIdentity | null): void {
  store.transaction(() => {
    if (isWatcherRunning(store)) return;
    makeFolder(dirname(claimPath(store)));
    const identity = start();
    if (identity) writeFileSync(claimPath(store), identity, { mode: 0o600 });
  });
}

export function renewClaim(store: Store): void {
  const now = new Date();
  utimesSync(claimPath(store), now, now);
}

export function releaseClaim(store: Store, identity: ProcessIdentity): void {
  if (claimant(store) === identity) rmSync(claimPath(store), { force: true });
}

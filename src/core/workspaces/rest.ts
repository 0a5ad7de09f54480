// While nothing is happening, a poller waits here for a change instead of making rounds that find none.
import { statSync } from 'node:fs';
import { preferencesPath } from '../config/preferences.js';
import type { Context } from '../context.js';
import { isFile } from '../system/files.js';
import { Sampler } from '../tmux/sampler.js';
import type { Terminal } from '../types.js';
import { hasRecentOutput, type Round } from './round.js';

/** A round is made this often anyway, for what no sample shows, such as a program that is replaced silently. */
const MAX_WAIT_MS = 300_000;

/** A turn can end, an agent's lease can lapse and a waiter can die, with no sign in tmux. */
const changesByItself = ({ status, lease }: Terminal) =>
  status === 'working' || status === 'starting' || lease?.kind === 'agent' || Boolean(lease?.waiting.length);

/** Whether the next change will show in a sample. A headless terminal always counts as having recent output. */
export const isAtRest = ({ store }: Context, { inventory, described }: Round) =>
  !store.outage &&
  inventory.snapshot.instance !== '' &&
  [...described].every(([handle, terminal]) => !hasRecentOutput(handle) && !changesByItself(terminal));

/** Differs after another process has written to the store or to the preferences. */
function storedVersion({ store, paths }: Context): string {
  const preferences = statSync(preferencesPath(paths), { throwIfNoEntry: false });
  // Using a deleted store would create it again.
  const [row] = isFile(store.path) ? store.all<object>('PRAGMA data_version') : [];
  return JSON.stringify([row, preferences?.mtimeMs]);
}

function orNullAfter<T>(ms: number, promise: Promise<T>): Promise<T | null> {
  let timer: NodeJS.Timeout;
  const timeout = new Promise<null>((resolve) => (timer = setTimeout(resolve, ms, null)));
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

export class ChangeMonitor {
  private readonly sampler: Sampler;
  private last: string | undefined;

  constructor(
    private readonly context: Context,
    intervalMs: number,
  ) {
    this.sampler = new Sampler(context.tmux, intervalMs);
  }

  /**
   * Returns when anything may have changed since it last returned, so a round after each return misses nothing.
   * `more` describes anything else that the caller depends on. False means that tmux gave no sample.
   */
  async waitForChange(more: () => unknown = () => null): Promise<boolean> {
    const deadline = performance.now() + MAX_WAIT_MS;
    const earlier = this.last;
    do {
      const sample = await orNullAfter(2 * this.sampler.intervalMs, this.sampler.next());
      if (sample === null) return false;
      this.last = sample + storedVersion(this.context) + JSON.stringify(more());
    } while (this.last === earlier && performance.now() < deadline);
    return true;
  }

  stop(): void {
    this.sampler.stop();
  }
}

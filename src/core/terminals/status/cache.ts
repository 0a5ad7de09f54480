import type { Context } from '../../context.js';
import { TmuxTerminal } from '../backends/tmux.js';
import type { TerminalHandle } from '../handle.js';
import { type Observation, observe } from './observe.js';

/** tmux reports output times in whole seconds, and a shell writes its state just after its output. */
const SETTLED_MS = 2000;
/** Entries expire, to pick up changes that produce no output, such as edits to the user's agent rules. */
const MAX_AGE_MS = 30_000;

interface CacheEntry {
  observation: Observation;
  signature: string;
}

/**
 * The time of the last output in any pane of the terminal's window. Infinity (unknown) for a headless
 * terminal.
 */
export function lastOutputOf(terminal: TerminalHandle): number {
  return terminal instanceof TmuxTerminal ? terminal.pane.outputAtSeconds * 1000 : Infinity;
}

function signatureOf(terminal: TerminalHandle): string {
  const { pid, command, exited, lease } = terminal;
  return [pid, command, exited, lease.grant?.state, lastOutputOf(terminal)].join('/');
}

const isRecent = (time: number) => Math.abs(Date.now() - time) < MAX_AGE_MS;

function isValid(entry: CacheEntry | undefined, terminal: TerminalHandle): boolean {
  return (
    entry?.signature === signatureOf(terminal) &&
    entry.observation.asOf >= lastOutputOf(terminal) + SETTLED_MS &&
    isRecent(entry.observation.asOf)
  );
}

/** Caches observations between polls, so that an idle terminal is not inspected again. */
class StatusCache {
  private entries = new Map<string, CacheEntry>();
  private lastCleanupAt = 0;

  /** Returns true at most once per `MAX_AGE_MS`. */
  isCleanupDue(): boolean {
    if (isRecent(this.lastCleanupAt)) return false;
    this.lastCleanupAt = Date.now();
    return true;
  }

  /**
   * Like `observe`, but only inspects terminals that may have changed. They must have been listed after
   * `listedAt`.
   */
  async observe(
    context: Context,
    terminals: readonly TerminalHandle[],
    listedAt: number,
  ): Promise<Map<TerminalHandle, Observation>> {
    const previous = this.entries;
    const fresh = await observe(
      context,
      terminals.filter((terminal) => !isValid(previous.get(terminal.id), terminal)),
    );

    this.entries = new Map();
    const observations = new Map<TerminalHandle, Observation>();
    for (const terminal of terminals) {
      const observation = fresh.get(terminal);
      const entry = observation
        ? { observation, signature: signatureOf(terminal) }
        : previous.get(terminal.id);
      if (!entry) continue;
      this.entries.set(terminal.id, entry);
      observations.set(terminal, observation ?? { ...entry.observation, asOf: listedAt });
    }
    return observations;
  }
}

const caches = new WeakMap<Context['tmux'], StatusCache>();

/** One cache per authority. Keyed on the tmux gateway, which all its call contexts share. */
export function statusCacheOf({ tmux }: Context): StatusCache {
  const cache = caches.get(tmux) ?? new StatusCache();
  caches.set(tmux, cache);
  return cache;
}

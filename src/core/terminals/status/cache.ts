import type { Context } from '../../context.js';
import type { TerminalHandle } from '../handle.js';
import { type Observation, observe } from './observe.js';
import { TmuxTerminal } from '../backends/tmux.js';

/** tmux tells the time of output in whole seconds, and a shell writes its state just after its output. */
const SETTLED_MS = 2000;
/** For what changes without any output, such as the user's rules. */
const TRUSTED_MS = 30_000;

interface KeptLook {
  look: Observation;
  signature: string;
}

/** Output to any pane of its window counts. A headless terminal does not tell. */
export function lastOutputOf(terminal: TerminalHandle): number {
  return terminal instanceof TmuxTerminal ? terminal.pane.outputAtSeconds * 1000 : Infinity;
}

function signatureOf(terminal: TerminalHandle): string {
  const { pid, command, exited, lease } = terminal;
  return [pid, command, exited, lease.grant?.state, lastOutputOf(terminal)].join('/');
}

const isRecent = (time: number) => Math.abs(Date.now() - time) < TRUSTED_MS;

function stillHolds(kept: KeptLook | undefined, terminal: TerminalHandle): boolean {
  return (
    kept?.signature === signatureOf(terminal) &&
    kept.look.asOf >= lastOutputOf(terminal) + SETTLED_MS &&
    isRecent(kept.look.asOf)
  );
}

/** What one round of watching leaves for the next, so that a quiet terminal costs nothing. */
export class StatusCache {
  private kept = new Map<string, KeptLook>();
  private choresDoneAt = 0;

  /** True once in a while. */
  isCleanupDue(): boolean {
    if (isRecent(this.choresDoneAt)) return false;
    this.choresDoneAt = Date.now();
    return true;
  }

  /** As `lookAt`, but looks again only where something may have changed. The terminals were listed after `listedAt`. */
  async observe(
    context: Context,
    terminals: readonly TerminalHandle[],
    listedAt: number,
  ): Promise<Map<TerminalHandle, Observation>> {
    const earlier = this.kept;
    const fresh = await observe(
      context,
      terminals.filter((terminal) => !stillHolds(earlier.get(terminal.id), terminal)),
    );

    this.kept = new Map();
    const looks = new Map<TerminalHandle, Observation>();
    for (const terminal of terminals) {
      const look = fresh.get(terminal);
      const kept = look ? { look, signature: signatureOf(terminal) } : earlier.get(terminal.id);
      if (!kept) continue;
      this.kept.set(terminal.id, kept);
      looks.set(terminal, look ?? { ...kept.look, asOf: listedAt });
    }
    return looks;
  }
}

const caches = new WeakMap<Context['tmux'], StatusCache>();

/** One for each authority. Its calls have contexts of their own, but share its tmux gateway. */
export function statusCacheOf({ tmux }: Context): StatusCache {
  const cache = caches.get(tmux) ?? new StatusCache();
  caches.set(tmux, cache);
  return cache;
}

// One poll of a tmux server. The watcher, the TUI, `lmx watch` and `lmx events` all make the same one.
import type { Call } from '../context.js';
import { recordClosures } from '../events/record.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { lastOutputOf, statusCacheOf } from '../terminals/status/cache.js';
import type { Terminal, Workspace } from '../types.js';
import { describeWorkspaces } from './describe.js';
import { type Inventory, loadInventory } from './inventory.js';
import { loadWithCleanup } from './list.js';

const RECENT_OUTPUT_MS = 6000;

export interface Round {
  /** When the round began. */
  seenAt: number;
  inventory: Inventory;
  workspaces: Workspace[];
  described: Map<TerminalHandle, Terminal>;
}

export const hasRecentOutput = (terminal: TerminalHandle) =>
  lastOutputOf(terminal) > Date.now() - RECENT_OUTPUT_MS;

/** Describes every terminal, which records its changes. With `claim`, a server without an instance id gets one. */
export async function runRound(call: Call, { claim = true } = {}): Promise<Round> {
  const cache = statusCacheOf(call);
  const seenAt = Date.now();
  const inventory = await (cache.isCleanupDue()
    ? loadWithCleanup(call, claim)
    : loadInventory(call, { claim }));
  const { workspaces, described } = await describeWorkspaces(
    call,
    inventory.workspaces,
    (context, terminals) => cache.observe(context, terminals, seenAt),
  );
  const ids = new Set([...described.keys()].map(({ id }) => id));
  recordClosures(call, ids, { listedAt: seenAt, instance: inventory.snapshot.instance });
  return { seenAt, inventory, workspaces, described };
}

import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { type JournalFilter, readEvents } from '../../store/journal.js';
import type { JournalEvent } from '../../types.js';
import { type Inventory, loadInventory } from '../../workspaces/inventory.js';
import { findWorkspace } from '../../workspaces/resolve.js';
import { parseTarget } from '../../workspaces/target.js';

interface LogInput {
  target?: string;
  actor?: string;
  since?: number;
  limit?: number;
  after?: number;
  collect?: boolean;
}

// The journal outlives terminals, so a target that no longer exists is matched by name.
function filterFor(call: Call, inventory: Inventory | undefined, text: string): JournalFilter {
  const target = parseTarget(text);
  if (target.kind === 'workspace') return { workspace: text };
  const terminals = inventory?.workspaces.flatMap((workspace) => workspace.terminals) ?? [];
  if (target.kind === 'pane')
    return { terminal: terminals.find(({ paneId }) => paneId === text)?.address ?? text };
  return {
    terminal:
      target.workspace === null && inventory ? findWorkspace(call, inventory, null).name + text : text,
  };
}

export async function log(
  call: Call,
  { target, actor, since, limit, after, collect = true }: LogInput,
): Promise<{ events: JournalEvent[] }> {
  // Loading the inventory collects the events that are pending in tmux. The journal can be read without them.
  const inventory = !collect
    ? undefined
    : await loadInventory(call, { claim: false }).catch((error: unknown) => {
        if (isFailure(error, 'tmux_unavailable')) return undefined;
        throw error;
      });
  return {
    events: readEvents(call.store, {
      ...(target !== undefined && filterFor(call, inventory, target)),
      actor,
      since: since === undefined ? undefined : Date.now() - since,
      limit,
      afterId: after,
    }),
  };
}

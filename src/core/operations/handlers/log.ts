import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import type { JournalEvent } from '../../types.js';
import { type JournalFilter, readEvents } from '../../store/journal.js';
import { findWorkspace } from '../../workspaces/resolve.js';
import { type Inventory, loadInventory } from '../../workspaces/inventory.js';
import { parseTarget } from '../../workspaces/target.js';

interface LogInput {
  target?: string;
  actor?: string;
  since?: number;
  limit?: number;
  after?: number;
  collect?: boolean;
}

// The journal outlives terminals, so a target that has gone is matched by its name.
function filterFor(call: Call, seen: Inventory | undefined, text: string): JournalFilter {
  const target = parseTarget(text);
  if (target.kind === 'workspace') return { workspace: text };
  const terminals = seen?.workspaces.flatMap((workspace) => workspace.terminals) ?? [];
  if (target.kind === 'pane')
    return { terminal: terminals.find(({ paneId }) => paneId === text)?.address ?? text };
  return { terminal: target.workspace === null && seen ? findWorkspace(call, seen, null).name + text : text };
}

export async function log(
  call: Call,
  { target, actor, since, limit, after, collect = true }: LogInput,
): Promise<{ events: JournalEvent[] }> {
  // The survey collects what tmux did alone. The rest of the journal needs no tmux.
  const seen = !collect
    ? undefined
    : await loadInventory(call, { claim: false }).catch((error: unknown) => {
        if (isFailure(error, 'tmux_unavailable')) return undefined;
        throw error;
      });
  return {
    events: readEvents(call.store, {
      ...(target !== undefined && filterFor(call, seen, target)),
      actor,
      since: since === undefined ? undefined : Date.now() - since,
      limit,
      afterId: after,
    }),
  };
}

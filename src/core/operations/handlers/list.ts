import { type Counts, countsOf } from '../../format/attention.js';
import type { Call } from '../../context.js';
import type { Workspace } from '../../types.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { describeWorkspaces } from '../../workspaces/describe.js';
import { resolveTarget } from '../../workspaces/resolve.js';
import { isInScope } from '../../workspaces/scope.js';
import { type Inventory, loadInventory } from '../../workspaces/inventory.js';

/** A survey, after the chores that are too costly for every operation. */
export async function loadWithCleanup(call: Call, claim: boolean): Promise<Inventory> {
  const seen = await loadInventory(call, { claim });
  if (call.store.outage) return seen;
  const terminals = seen.workspaces.flatMap((workspace) => workspace.terminals);
  // The user may have bound the key to something else, and then no pane may stay locked.
  await terminals
    .filter((terminal) => terminal instanceof TmuxTerminal)
    .find(({ pane }) => pane.locked)
    ?.offerTakeoverKey();
  if (!terminals.some(({ record, lease }) => record?.agent && !lease.grant)) return seen;
  const { closeAbandoned } = await import('../../workspaces/abandoned.js');
  return (await closeAbandoned(call, seen.workspaces)) ? loadInventory(call, { claim }) : seen;
}

export async function list(
  call: Call,
  { target }: { target?: string },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  if (target !== undefined) {
    const { workspace, terminal } = await resolveTarget(call, { target });
    return {
      workspaces: (
        await describeWorkspaces(call, [terminal ? { ...workspace, terminals: [terminal] } : workspace])
      ).workspaces,
      warnings: [],
    };
  }
  const visible = (await loadWithCleanup(call, false)).workspaces
    .map((workspace) => ({
      ...workspace,
      terminals: workspace.terminals.filter((terminal) => isInScope(call, workspace, terminal)),
    }))
    .filter(({ terminals }) => !call.scope || terminals.length > 0);
  return { workspaces: (await describeWorkspaces(call, visible)).workspaces, warnings: [] };
}

export async function statusline(call: Call): Promise<Counts> {
  return countsOf((await list(call, {})).workspaces, (await import('./approvals.js')).list(call).approvals);
}

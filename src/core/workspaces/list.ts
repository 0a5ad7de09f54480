import type { Call } from '../context.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import type { Workspace } from '../types.js';
import { describeWorkspaces } from './describe.js';
import { type Inventory, loadInventory } from './inventory.js';
import { resolveTarget } from './resolve.js';
import { isInScope } from './scope.js';

/** Loads the inventory, and does the cleanup that is too expensive to do in every operation. */
export async function loadWithCleanup(call: Call, claim: boolean): Promise<Inventory> {
  const inventory = await loadInventory(call, { claim });
  if (call.store.outage) return inventory;
  const terminals = inventory.workspaces.flatMap((workspace) => workspace.terminals);
  // If the user has rebound the takeover key, no pane may stay locked.
  await terminals
    .filter((terminal) => terminal instanceof TmuxTerminal)
    .find(({ pane }) => pane.locked)
    ?.bindTakeoverKey();
  if (!terminals.some(({ record, lease }) => record?.agent && !lease.grant)) return inventory;
  const { closeAbandoned } = await import('./abandoned.js');
  return (await closeAbandoned(call, inventory.workspaces)) ? loadInventory(call, { claim }) : inventory;
}

/** Describes every workspace in the caller's scope, or only the workspace or terminal that `target` names. */
export async function listWorkspaces(call: Call, target?: string): Promise<Workspace[]> {
  if (target !== undefined) {
    const { workspace, terminal } = await resolveTarget(call, { target });
    const selected = terminal ? { ...workspace, terminals: [terminal] } : workspace;
    return (await describeWorkspaces(call, [selected])).workspaces;
  }
  const visible = (await loadWithCleanup(call, false)).workspaces
    .map((workspace) => ({
      ...workspace,
      terminals: workspace.terminals.filter((terminal) => isInScope(call, workspace, terminal)),
    }))
    .filter(({ terminals }) => !call.scope || terminals.length > 0);
  return (await describeWorkspaces(call, visible)).workspaces;
}

// Finds the workspace to launch a terminal in. An agent's workspace is opened on first use.
import { trustedProject } from '../config/project.js';
import type { Call, Scope } from '../context.js';
import { appendEvent } from '../store/journal.js';
import { workspaceKey } from '../workspaces/identity.js';
import { loadInventory, stoppedWorkspace, type WorkspaceHandle } from '../workspaces/inventory.js';
import { checkInstance, findWorkspace, requireRunning, type TargetRef } from '../workspaces/resolve.js';
import { freeNames } from './create-session.js';
import { openWorkspace } from './open.js';

async function workspaceForAgent(
  call: Call,
  { root, key = workspaceKey(root) }: Scope,
): Promise<WorkspaceHandle> {
  const inventory = await loadInventory(call);
  const isHeadless = call.backend === 'pty';
  const found = inventory.workspaces.find((one) => one.key === key && (one.sessionId || isHeadless));
  if (found) return found;
  // The headless backend has no session to open.
  if (isHeadless) return stoppedWorkspace({ key, root, name: freeNames(inventory, root, key)[0] ?? key });
  // Skip the layout: its commands would run outside the agent's sandbox, on files that the agent can change.
  const { workspace, outcome } = await openWorkspace(call, { key, root }, () =>
    trustedProject(call, root).then(() => null),
  );
  appendEvent(call.store, {
    actor: call.actor,
    action: 'open',
    terminal: workspace.name,
    outcome,
    fence: null,
  });
  return workspace;
}

/** A null `name` means the workspace of the current directory. */
export async function workspaceToLaunchIn(
  call: Call,
  ref: TargetRef,
  name: string | null,
): Promise<WorkspaceHandle> {
  if (call.scope) return workspaceForAgent(call, call.scope);
  const inventory = await loadInventory(call);
  checkInstance(inventory, ref);
  const workspace = findWorkspace(call, inventory, name);
  requireRunning(workspace);
  return workspace;
}

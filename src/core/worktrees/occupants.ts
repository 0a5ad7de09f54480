// Finds and closes the workspaces and terminals in a worktree.
import type { Call } from '../context.js';
import { throughGate } from '../leases/gate.js';
import { isWithin } from '../system/files.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { killTarget } from '../workspaces/kill.js';
import { requireReachable } from '../workspaces/resolve.js';
import { cannotRemove } from './safe-delete.js';

export interface Occupants {
  /** Every workspace on the server. */
  workspaces: WorkspaceHandle[];
  /** Those that are rooted in the worktree. */
  inside: WorkspaceHandle[];
  /** Their terminals, and those of other workspaces whose current directory is in the worktree. */
  terminals: TerminalHandle[];
}

export async function occupantsOf(call: Call, path: string): Promise<Occupants> {
  const { workspaces } = await loadInventory(call);
  const inside = workspaces.filter(({ root }) => root !== null && isWithin(path, root));
  const terminals = workspaces.flatMap((workspace) =>
    workspace.terminals.filter(
      ({ cwd }) => inside.includes(workspace) || (cwd !== '' && isWithin(path, cwd)),
    ),
  );
  return { workspaces, inside, terminals };
}

/** The workspaces rooted in `path`. Throws if any of them cannot be closed. */
export async function closableWorkspaces(call: Call, path: string): Promise<WorkspaceHandle[]> {
  const { workspaces, inside } = await occupantsOf(call, path);
  // Killing a session does not close the windows that it shares with another session.
  const closing = new Set(inside.flatMap(({ terminals }) => terminals.flatMap(({ paneId }) => paneId ?? [])));
  const sharing = workspaces.find(
    (workspace) =>
      !inside.includes(workspace) && workspace.terminals.some(({ paneId }) => paneId && closing.has(paneId)),
  );
  if (sharing)
    throw cannotRemove({
      message: `Terminals of ${path} would keep running in the session ${sharing.name}.`,
      hint: 'Close that session, or unlink the windows from it.',
    });
  // A dry run, so that one workspace is not closed before another is refused.
  for (const terminal of inside.flatMap(({ terminals }) => terminals)) {
    requireReachable(call, terminal);
    await throughGate(call, [terminal], { kills: true }, () => Promise.resolve(true));
  }
  return inside;
}

export const FILES_KEPT = 'Its terminals were closed, but no file was deleted.';

export async function closeWorkspaces(
  call: Call,
  workspaces: readonly WorkspaceHandle[],
  path: string,
): Promise<void> {
  for (const { name, terminals } of workspaces) {
    const confirmed = terminals.flatMap(({ paneId }) => paneId ?? []);
    const [survivor] = (await killTarget(call, { target: name, confirmed })).survivors ?? [];
    if (!survivor) continue;
    const message = `${survivor.name} (pid ${survivor.pid}) is still running, and may write to ${path}.`;
    throw cannotRemove({ message, hint: 'Kill it and retry.' }, FILES_KEPT);
  }
}

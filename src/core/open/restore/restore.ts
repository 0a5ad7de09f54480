// The `restore` operation: reopens every workspace that stopped with its tmux server.
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { plural } from '../../format/text.js';
import { type SavedWorkspace, savedWorkspaces } from '../../store/saved-workspaces.js';
import type { WorkspaceRecord } from '../../store/workspace-records.js';
import { isDirectory } from '../../system/files.js';
import {
  type Inventory,
  loadInventory,
  stoppedWorkspace,
  type WorkspaceHandle,
  workspaceWithSession,
} from '../../workspaces/inventory.js';
import { workspacePlan } from '../layout/declared.js';
import { interruptedRestoreWarning, openWorkspace } from '../open.js';
import { isLiveStandIn, standInWarnings } from '../resurrect/stand-ins.js';

export interface RestoreOptions {
  dryRun?: boolean;
  /** Also restore the workspaces that were closed on purpose. */
  includeClosed?: boolean;
}

function needsRestore(
  { key, closed }: WorkspaceRecord,
  inventory: Inventory,
  saved: readonly SavedWorkspace[],
  includeClosed = false,
): boolean {
  const running = workspaceWithSession(inventory, key);
  // A running workspace qualifies only if an earlier restore of it is incomplete.
  if (running)
    return running.terminals.some(
      (terminal) =>
        terminal.record?.unfinished?.position ?? (terminal.record?.standsFor && !isLiveStandIn(terminal)),
    );
  if (includeClosed && saved.some((one) => one.key === key)) return true;
  return !closed && !saved.some((one) => one.key === key && one.instance === inventory.snapshot.instance);
}

export async function restoreWorkspaces(
  call: Call,
  { dryRun, includeClosed }: RestoreOptions,
): Promise<{ workspaces: WorkspaceHandle[]; warnings: string[] }> {
  const inventory = await loadInventory(call, { claim: false });
  const saved = savedWorkspaces(call.store);
  const pending = inventory.records
    .toReversed()
    .filter((record) => needsRestore(record, inventory, saved, includeClosed));

  const workspaces: WorkspaceHandle[] = [];
  const warnings = inventory.workspaces.flatMap((workspace) => [
    ...interruptedRestoreWarning(call, workspace),
    ...(pending.some(({ key }) => key === workspace.key) ? [] : standInWarnings(workspace)),
  ]);
  for (const [index, record] of pending.entries()) {
    const { key, name, root } = record;
    if (!isDirectory(root)) {
      warnings.push(`${name} was skipped, because ${root} no longer exists. Its saved state is kept.`);
      continue;
    }
    const panes = saved.find((one) => one.key === key)?.windows.flatMap((window) => window.panes).length ?? 1;
    call.onProgress?.(`[${index + 1}/${pending.length}] ${name}: ${plural(panes, 'terminal')}`);
    try {
      const opened = dryRun
        ? { workspace: stoppedWorkspace(record), warnings: [] }
        : await openWorkspace(call, record, () => workspacePlan(call, record), {
            includeClosed,
            listsOnlyOwn: workspaces.length > 0,
          });
      workspaces.push(opened.workspace);
      warnings.push(...opened.warnings);
    } catch (error) {
      if (!isFailure(error) || error.code === 'cancelled') throw error;
      warnings.push(`${name} was not restored: ${error.message} Its saved state is kept.`);
    }
  }
  if (dryRun) call.note({ detail: 'dry run' });
  return { workspaces, warnings };
}

import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import type { Workspace } from '../../types.js';
import { savedWorkspaces } from '../../store/saved-workspaces.js';
import { isDirectory } from '../../system/files.js';
import { plural } from '../../format/text.js';
import { openWorkspace, cutOffWarning } from '../../open/open.js';
import { describeWorkspaces } from '../../workspaces/describe.js';
import { declaredPlan } from '../../open/layout/declared.js';
import { installSaveHooks, saveAndInstallHooks, saveAll } from '../../workspaces/save.js';
import { type WorkspaceHandle, stoppedWorkspace, loadInventory } from '../../workspaces/inventory.js';

export async function save(
  call: Call,
  { fromHook, lastClosedIn }: { fromHook?: boolean; lastClosedIn?: string },
): Promise<{ workspaces: Workspace[] }> {
  const workspaces = await (fromHook
    ? saveAll(call, { lastClosedIn, forgets: true })
    : saveAndInstallHooks(call, { overrules: true }));
  if (fromHook && workspaces.length > 0) await installSaveHooks(call);
  return { workspaces: (await describeWorkspaces(call, workspaces)).workspaces };
}

export async function restore(
  call: Call,
  { dryRun, closed: alsoClosed }: { dryRun?: boolean; closed?: boolean },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  const { records, workspaces, snapshot } = await loadInventory(call, { claim: false });
  const saved = savedWorkspaces(call.store);
  const due = records.toReversed().filter(({ key, closed }) => {
    const running = workspaces.find((workspace) => workspace.key === key && workspace.sessionId);
    if (running)
      return running.terminals.some(({ record }) => record?.standsFor ?? record?.unfinished?.position);
    if (alsoClosed && saved.some((one) => one.key === key)) return true;
    return !closed && !saved.some((one) => one.key === key && one.instance === snapshot.instance);
  });

  const restored: WorkspaceHandle[] = [];
  const warnings = workspaces.flatMap((workspace) => cutOffWarning(call, workspace));
  for (const [index, record] of due.entries()) {
    const { key, name, root } = record;
    if (!isDirectory(root)) {
      warnings.push(`${name} was left out, because ${root} has gone. What was saved is kept.`);
      continue;
    }
    const panes = saved.find((one) => one.key === key)?.windows.flatMap((window) => window.panes).length ?? 1;
    call.onProgress?.(`[${index + 1}/${due.length}] ${name}: ${plural(panes, 'terminal')}`);
    try {
      const brought = dryRun
        ? { workspace: stoppedWorkspace(record), warnings: [] }
        : await openWorkspace(call, root, () => declaredPlan(call, root), alsoClosed);
      restored.push(brought.workspace);
      warnings.push(...brought.warnings);
    } catch (error) {
      if (!isFailure(error) || error.code === 'cancelled') throw error;
      warnings.push(`${name} did not come back: ${error.message} What was saved is kept.`);
    }
  }
  if (dryRun) call.note({ detail: 'dry run' });
  return { workspaces: (await describeWorkspaces(call, restored)).workspaces, warnings };
}

import type { Call } from '../../context.js';
import { restoreWorkspaces } from '../../open/restore/restore.js';
import { isFile } from '../../system/files.js';
import type { Workspace } from '../../types.js';
import { describeWorkspaces } from '../../workspaces/describe.js';
import { installSaveHooks, saveAll, saveAndInstallHooks } from '../../workspaces/save.js';

export async function save(
  call: Call,
  { fromHook, lastClosedIn }: { fromHook?: boolean; lastClosedIn?: string },
): Promise<{ workspaces: Workspace[] }> {
  // The hook has checked this too, but the store may have been deleted while we started.
  if (fromHook && !isFile(call.store.path)) return { workspaces: [] };
  const workspaces = await (fromHook
    ? saveAll(call, { lastClosedIn, marksClosed: true })
    : saveAndInstallHooks(call, { overwritesRestore: true }));
  if (fromHook && workspaces.length > 0) await installSaveHooks(call);
  return { workspaces: (await describeWorkspaces(call, workspaces)).workspaces };
}

export async function restore(
  call: Call,
  { dryRun, closed }: { dryRun?: boolean; closed?: boolean },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  const { workspaces, warnings } = await restoreWorkspaces(call, { dryRun, includeClosed: closed });
  return { workspaces: (await describeWorkspaces(call, workspaces)).workspaces, warnings };
}

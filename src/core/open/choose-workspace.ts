// Chooses which of a root's workspaces an `open` means.
import { isSameFile, type NamedProject, namedProjects, projectAt } from '../config/layout/named-projects.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { savedWorkspaces } from '../store/saved-workspaces.js';
import { workspaceRecords } from '../store/workspace-records.js';
import { isDirectory } from '../system/files.js';
import { defaultKey, projectKey, workspaceKey } from '../workspaces/identity.js';
import { loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { callersWorkspace } from '../workspaces/resolve.js';

/** The files that declared the workspace's panes, whether it is running or stopped. */
function layoutFilesOf({ store }: Call, { key, sessionId, terminals }: WorkspaceHandle): string[] {
  const panes = sessionId
    ? terminals
    : (savedWorkspaces(store)
        .find((saved) => saved.key === key)
        ?.windows.flatMap((window) => window.panes) ?? []);
  return panes.flatMap(({ record }) => (record?.standsFor?.record ?? record)?.layoutFile ?? []);
}

/**
 * A project has its own key, unless the root's own workspace already has its panes. That is so if it was opened by a
 * version without project keys, or if the project is a link to the root's layout file. With `repair`, a project that
 * is not open is added to the root's own workspace, as any other layout file would be.
 */
export async function keyForProject(
  call: Call,
  root: string,
  project: NamedProject,
  { repair }: { repair?: boolean },
): Promise<string> {
  const { workspaces } = await loadInventory(call);
  const key = projectKey(root, project);
  const own = workspaces.find((workspace) => workspace.key === workspaceKey(root));
  if (!own || workspaces.some((workspace) => workspace.key === key)) return key;
  const files = layoutFilesOf(call, own);
  const hasItsPanes = files.some((file) => isSameFile(file, project.path));
  const projects = namedProjects(call);
  const canAddPanes = repair && !files.some((file) => projectAt(projects, file));
  return hasItsPanes || canAddPanes ? workspaceKey(root) : key;
}

/** Where a project that declares no root is already open. Opening it from elsewhere must not start it twice. */
export function openRootOf({ store }: Call, project: NamedProject): string | undefined {
  return workspaceRecords(store).find(
    ({ key, root, closed }) => !closed && key === projectKey(root, project) && isDirectory(root),
  )?.root;
}

/** Without `dir`, the workspace in which the command was typed comes first. */
export async function keyForDirectory(
  call: Call,
  root: string,
  { dir, plain, repair }: { dir?: string; plain?: boolean; repair?: boolean },
): Promise<string> {
  if (plain) return workspaceKey(root);
  const records = workspaceRecords(call.store).filter((record) => record.root === root && !record.closed);
  const key = defaultKey(root, records);
  if (records.length <= 1) return key;
  const { workspaces } = await loadInventory(call);
  const current = dir === undefined ? callersWorkspace(call, workspaces) : undefined;
  if (current?.key && current.root === root) return current.key;
  if (!repair || records.some((record) => record.key === key)) return key;
  throw new LeasemuxError(
    'ambiguous_target',
    `${root} has ${records.length} workspaces: ${records.map(({ name }) => name).join(', ')}.`,
    'Choose one with: lmx open --repair --workspace NAME',
  );
}

// The `open` operation: from a directory and flags to a project's root and layout, and then to its workspace.
import { resolve } from 'node:path';
import type { LayoutFile } from '../config/layout/file.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { expandHome } from '../system/environment.js';
import type { Workspace } from '../types.js';
import { workspaceKey } from '../workspaces/identity.js';
import { loadInventory } from '../workspaces/inventory.js';
import { rootFor } from '../workspaces/root.js';
import { declaredPlan, declaredRoot, namedLayoutFile, namedPlan } from './layout/declared.js';
import { repairWorkspace } from './layout/repair.js';
import { type OpenedWorkspace, openWorkspace } from './open.js';

export interface OpenOptions {
  dir?: string;
  exact?: boolean;
  plain?: boolean;
  layout?: string;
  repair?: boolean;
}

export interface OpenRequest {
  root: string;
  /** The file given with `--layout`, which replaces the project's own layout. */
  layoutFile?: LayoutFile;
  plain?: boolean;
  repair?: boolean;
}

export async function resolveOpenRequest(call: Call, options: OpenOptions): Promise<OpenRequest> {
  const { layout, exact, plain, repair } = options;
  if (plain && (layout !== undefined || repair)) {
    throw new LeasemuxError(
      'bad_input',
      `--plain ignores the layout, so it cannot be used with ${repair ? '--repair' : '--layout'}.`,
      'Remove one of the two flags.',
    );
  }
  const layoutFile =
    layout === undefined
      ? undefined
      : await namedLayoutFile(call, resolve(call.cwd, expandHome(layout, call.paths.home)));
  // A file in ~/.tmuxinator or ~/.tmuxp can be used from any directory, because it names its project's root.
  const dir = options.dir ?? (layoutFile && declaredRoot(call, layoutFile));
  return { root: rootFor(call, { dir, exact }), layoutFile, plain, repair };
}

export async function openProject(
  call: Call,
  { root, layoutFile, plain, repair }: OpenRequest,
): Promise<OpenedWorkspace> {
  const loadPlan = async () =>
    layoutFile ? namedPlan(call, root, layoutFile) : plain ? null : declaredPlan(call, root);

  const opened = await openWorkspace(call, { key: workspaceKey(root), root }, loadPlan);
  const { outcome } = opened;
  const existed = outcome !== 'created';
  const { workspace, warnings } =
    existed && repair ? await repairWorkspace(call, { key: workspaceKey(root), root }, loadPlan) : opened;
  if (existed && layoutFile && !repair && !opened.finished)
    warnings.push(
      `${workspace.name} was ${outcome}, so ${layoutFile.path} was not used. Use --repair to add its panes.`,
    );
  call.note({ terminal: workspace.name });
  return { outcome, workspace, warnings };
}

/** Throws if the session that an earlier `open` returned no longer exists. */
export async function requireStillOpen(
  call: Call,
  { name, instance, sessionId, key }: Workspace,
): Promise<void> {
  const { snapshot, workspaces } = await loadInventory(call);
  const hint = 'Use a new operation id to open it again.';
  if (snapshot.instance !== instance)
    throw new LeasemuxError(
      'instance_mismatch',
      `The tmux server on which ${name} was opened has exited.`,
      hint,
    );
  if (!workspaces.some((one) => one.sessionId === sessionId && one.key === key))
    throw new LeasemuxError(
      'workspace_resource_changed',
      `The session that was opened for ${name} no longer exists.`,
      hint,
    );
}

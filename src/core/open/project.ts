// The `open` operation: from a directory or name, and flags, to a workspace and its layout.
import { resolve } from 'node:path';
import type { LayoutFile } from '../config/layout/file.js';
import {
  findNamedProject,
  type NamedProject,
  namedProjects,
  noSuchProjectHint,
  projectAt,
} from '../config/layout/named-projects.js';
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { expandHome } from '../system/environment.js';
import { isDirectory, isFile } from '../system/files.js';
import type { Workspace } from '../types.js';
import { isProjectWorkspace, type WorkspaceIdentity } from '../workspaces/identity.js';
import { loadInventory } from '../workspaces/inventory.js';
import { findWorkspace } from '../workspaces/resolve.js';
import { rootFor } from '../workspaces/root.js';
import { keyForDirectory, keyForProject, openRootOf } from './choose-workspace.js';
import { declaredRoot, namedLayoutFile, namedPlan, workspacePlan } from './layout/declared.js';
import { repairWorkspace } from './layout/repair.js';
import { type OpenedWorkspace, openWorkspace } from './open.js';
import { suggestProjects } from './suggestions.js';

export interface OpenOptions {
  dir?: string;
  exact?: boolean;
  plain?: boolean;
  layout?: string;
  repair?: boolean;
  workspace?: string;
}

export interface OpenRequest extends WorkspaceIdentity {
  /** A named project's file, or the one given with `--layout`. It replaces the root's own layout. */
  layoutFile?: LayoutFile;
  project?: NamedProject;
  plain?: boolean;
  /** With `plain`: skip only the layout, and still set the trusted `env:` and `ports:`. */
  keepsVariables?: boolean;
  repair?: boolean;
}

const absolute = ({ cwd, paths }: Call, given: string) => resolve(cwd, expandHome(given, paths.home));

/** The project that the argument of `open` names. A directory of that name comes first. */
export function projectInArgument(call: Call, { dir, layout }: OpenOptions): NamedProject | undefined {
  if (dir === undefined || layout !== undefined || isDirectory(absolute(call, dir))) return undefined;
  return findNamedProject(namedProjects(call), dir);
}

function withProjectHint(call: Call, error: unknown, given: string | undefined): unknown {
  if (given === undefined || !isFailure(error, 'not_found', 'workspace_unavailable')) return error;
  const hint = noSuchProjectHint(namedProjects(call), given) + error.hint;
  return new LeasemuxError(error.code, error.message, hint, error.details);
}

async function readLayoutFlag(
  call: Call,
  given: string,
): Promise<Pick<OpenRequest, 'layoutFile' | 'project'>> {
  const path = absolute(call, given);
  const projects = namedProjects(call);
  const named = isFile(path) ? undefined : findNamedProject(projects, given);
  const project = named ?? projectAt(projects, path);
  const layoutFile = await namedLayoutFile(call, named?.path ?? path, project?.tool).catch(
    (error: unknown) => {
      throw withProjectHint(call, error, given);
    },
  );
  return { layoutFile, project };
}

function checkFlags({ dir, layout, plain, repair, workspace }: OpenOptions): void {
  if (plain && (layout !== undefined || repair)) {
    throw new LeasemuxError(
      'bad_input',
      `--plain ignores the layout, so it cannot be used with ${repair ? '--repair' : '--layout'}.`,
      'Remove one of the two flags.',
    );
  }
  if (workspace !== undefined && dir !== undefined)
    throw new LeasemuxError(
      'bad_input',
      'Cannot use both --workspace and a directory or project.',
      'Use only one of them.',
    );
}

async function identityOfWorkspace(call: Call, name: string): Promise<WorkspaceIdentity> {
  const { key, root } = findWorkspace(call, await loadInventory(call), name);
  if (key && root) return { key, root };
  throw new LeasemuxError(
    'bad_input',
    `${name} is a tmux session that leasemux did not open.`,
    'Use lmx attach to go to it.',
  );
}

function rootOfDirectory(call: Call, options: OpenOptions): string {
  try {
    return rootFor(call, options);
  } catch (error) {
    throw withProjectHint(call, error, options.layout === undefined ? options.dir : undefined);
  }
}

export async function resolveOpenRequest(call: Call, options: OpenOptions): Promise<OpenRequest> {
  checkFlags(options);
  const { exact, plain, repair, workspace } = options;
  const named = projectInArgument(call, options);
  const { dir, layout } = named ? { dir: undefined, layout: named.path } : options;
  const { layoutFile, project } = layout === undefined ? {} : await readLayoutFlag(call, layout);
  const request = { layoutFile, project, plain, repair };
  if (workspace !== undefined) return { ...request, ...(await identityOfWorkspace(call, workspace)) };

  // A layout file can be used from any directory, because it names its project's root.
  const start = dir ?? (layoutFile && declaredRoot(call, layoutFile));
  const openRoot = project && start === undefined ? openRootOf(call, project) : undefined;
  const root = openRoot ?? rootOfDirectory(call, { dir: start, layout, exact });
  const key = await (project
    ? keyForProject(call, root, project, options)
    : keyForDirectory(call, root, options));
  return { ...request, key, root };
}

export async function openProject(call: Call, request: OpenRequest): Promise<OpenedWorkspace> {
  const { key, root, layoutFile, project, plain, repair } = request;
  const identity = { key, root };
  const loadPlan = async () =>
    plain ? null : layoutFile ? namedPlan(call, root, layoutFile) : workspacePlan(call, identity);

  const opened = await openWorkspace(call, identity, loadPlan, { plain: plain && !request.keepsVariables });
  const { outcome } = opened;
  const existed = outcome !== 'created';
  const { workspace, warnings } =
    existed && repair ? await repairWorkspace(call, identity, loadPlan) : opened;
  if (existed && layoutFile && !project && !repair && !opened.finished)
    warnings.push(
      `${workspace.name} was ${outcome}, so ${layoutFile.path} was not used. Use --repair to add its panes.`,
    );
  if (!existed && !layoutFile && !plain && !isProjectWorkspace(identity))
    warnings.push(...(await suggestProjects(call, workspace)));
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

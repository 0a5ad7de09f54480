// What the CLI and the TUI need to know about a workspace that `ls` returned.
import type { Workspace } from '../types.js';
import { isProjectWorkspace } from '../workspaces/identity.js';
import type { Input } from './table.js';

export { isProjectWorkspace };

/** `exact` keeps the root even if a project file has appeared above it. */
export function inputToReopen(workspace: Workspace): Input<'open'> {
  const { name, root } = workspace;
  return isProjectWorkspace(workspace) ? { workspace: name } : { dir: root ?? undefined, exact: true };
}

import { resolve } from 'node:path';
import { type NamedProject, namedProjects } from '../../config/layout/named-projects.js';
import type { Call } from '../../context.js';
import {
  type OpenOptions,
  openProject,
  projectInArgument,
  requireStillOpen,
  resolveOpenRequest,
} from '../../open/project.js';
import type { Workspace } from '../../types.js';
import { describeWorkspace } from '../../workspaces/describe.js';
import { rootFor } from '../../workspaces/root.js';

export { suggestDirectories as directories } from '../../open/suggestions.js';

export const projects = (call: Call): Promise<{ projects: NamedProject[] }> =>
  Promise.resolve({ projects: namedProjects(call) });

export interface OpenResult {
  outcome: 'created' | 'reopened' | 'restored' | 'replayed';
  workspace: Workspace;
  warnings: string[];
}

export async function open(call: Call, input: OpenOptions): Promise<OpenResult> {
  const request = await resolveOpenRequest(call, input);
  const { outcome, workspace, warnings } = request.repair
    ? await (await import('../../worktrees/pending-steps.js')).openAndFinishWorktree(call, request)
    : await openProject(call, request);
  return { outcome, workspace: await describeWorkspace(call, workspace), warnings };
}

open.identity = (call: Call, input: OpenOptions) => {
  if (input.workspace !== undefined || projectInArgument(call, input)) return [input, call.cwd];
  const root = rootFor(call, input);
  return input.layout || input.repair
    ? [root, input.layout && resolve(call.cwd, input.layout), input.repair]
    : root;
};

open.replay = async (call: Call, { workspace }: OpenResult): Promise<OpenResult> => {
  await requireStillOpen(call, workspace);
  return { outcome: 'replayed', workspace, warnings: [] };
};

// Creates the worktree in which a lead launches an agent.
import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { openProject, resolveOpenRequest } from '../open/project.js';
import { sourceCheckout } from './add.js';
import { checkBranchName } from './branch.js';
import { ensureWorktree } from './create.js';
import { runPendingSteps } from './pending-steps.js';
import { authorizedDirectory } from './request.js';
import type { OpenedWorkspace } from '../open/open.js';

/**
 * The setup comes from the lead's trusted project file, and runs as the lead, under its profile. The layout is
 * skipped, because its commands would not.
 */
export async function addWorktreeForAgent(call: Call, branch: string): Promise<OpenedWorkspace> {
  const cwd = await authorizedDirectory(call, { branch, dir: call.scope?.root });
  await checkBranchName(call, cwd, branch);
  const source = await sourceCheckout(call, cwd);
  const { copy = [], setup = [] } = (await trustedProject(call, source))?.file.worktree ?? {};
  const request = { branch, cwd, source, copy, setup, plain: false, lead: call.actor };
  const { path, warnings } = await ensureWorktree(call, request);

  const toOpen = await resolveOpenRequest(call, { dir: path, exact: true, plain: true });
  const inWorktree: Call = {
    ...call,
    scope: { ...call.scope, root: path, key: toOpen.key, reach: 'workspace' },
  };
  const opened = await runPendingSteps(inWorktree, path, () => openProject(inWorktree, toOpen));
  return { ...opened, warnings: [...warnings, ...opened.warnings] };
}

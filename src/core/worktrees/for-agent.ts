// Creates the worktree in which a lead launches an agent.
import type { Call } from '../context.js';
import { limits } from '../limits.js';
import { openProject, resolveOpenRequest } from '../open/project.js';
import { setupStillRunning } from './agent-step.js';
import { checkBranchName, readRefs } from './branch.js';
import { ensureWorktree } from './create.js';
import { prepareWorktree } from './pending-steps.js';
import { projectSteps, sourceCheckout } from './project-steps.js';
import { authorizedDirectory } from './request.js';
import { awaitSetup, runningSetup } from './setup.js';
import { headStart } from './start-point.js';
import type { OpenedWorkspace } from '../open/open.js';

/**
 * The setup comes from the lead's trusted project file, and runs as the lead, under its profile. The layout is
 * skipped, because its commands would not.
 */
export async function addWorktreeForAgent(call: Call, branch: string): Promise<OpenedWorkspace> {
  const cwd = await authorizedDirectory(call, { branch, dir: call.scope?.root });
  await checkBranchName(call, cwd, branch);
  const source = await sourceCheckout(call, cwd);
  const steps = await projectSteps(call, source);
  // The new agent continues its lead's work, so it starts from the lead's branch.
  const base = await headStart(call, cwd, await readRefs(call, cwd));
  const request = { ...steps, branch, cwd, base, source, plain: false, lead: call.actor };
  const { path, warnings } = await ensureWorktree(call, request);

  const toOpen = await resolveOpenRequest(call, { dir: path, exact: true, plain: true });
  const inWorktree: Call = {
    ...call,
    scope: { ...call.scope, root: path, key: toOpen.key, reach: 'workspace' },
  };
  const opened = await prepareWorktree(inWorktree, path, () =>
    openProject(inWorktree, { ...toOpen, keepsVariables: true }),
  );
  const setup = runningSetup(call, path, opened.workspace);
  const setupWarnings = setup ? await awaitSetup(call, setup, limits.delegatedSetupWaitMs) : [];
  if (!setupWarnings) throw setupStillRunning(opened.workspace.name, limits.delegatedSetupWaitMs);
  return { ...opened, warnings: [...warnings, ...opened.warnings, ...setupWarnings] };
}

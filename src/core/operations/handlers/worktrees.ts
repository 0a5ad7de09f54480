import type { Call } from '../../context.js';
import type { Workspace } from '../../types.js';
import { describeWorkspace } from '../../workspaces/describe.js';
import { type AddedWorktree, type AddRequest, addWorktrees } from '../../worktrees/add.js';
import { countUncommitted } from '../../worktrees/git.js';
import type { BranchStart } from '../../worktrees/record.js';

export { startPendingAgent as resume } from '../../worktrees/agent-step.js';
export { worktreeChoices as choices } from '../../worktrees/choices.js';
export { removeWorktree as remove } from '../../worktrees/remove.js';

export interface AgentWorktree extends BranchStart {
  branch: string;
  /** The name of its workspace. */
  workspace: string;
  /** The address of the agent's terminal. */
  terminal: string;
  /** The address of the setup's terminal while the agent is waiting for it. `terminal` does not exist until then. */
  setup: string | null;
}

/** With several agents, the fields that describe one worktree describe the first. */
export interface AddResult extends BranchStart {
  outcome: 'created' | 'reopened' | 'restored' | 'replayed';
  workspace: Workspace;
  warnings: string[];
  branch: string;
  /** One entry for each agent. */
  agents?: AgentWorktree[];
  /** Each agent's workspace, if there are several. */
  workspaces?: Workspace[];
}

export async function add(call: Call, input: AddRequest): Promise<AddResult> {
  const added = await addWorktrees(call, input);
  const workspaces = await Promise.all(added.map(({ workspace }) => describeWorkspace(call, workspace)));
  const agents = added.flatMap(({ agent, branch, base, baseCommit, workspace: { name }, waitsFor = null }) =>
    agent
      ? { branch, base, baseCommit, workspace: name, terminal: `${name}:${agent.name}`, setup: waitsFor }
      : [],
  );
  const [{ outcome, branch, base, baseCommit }] = added as [AddedWorktree];
  return {
    outcome,
    workspace: workspaces[0] as Workspace,
    warnings: [...new Set(added.flatMap(({ warnings }) => warnings))],
    branch,
    base,
    baseCommit,
    ...(agents.length > 0 && { agents }),
    ...(workspaces.length > 1 && { workspaces }),
  };
}

export async function changes(call: Call, { root }: { root: string }): Promise<{ changes: number | null }> {
  return { changes: await countUncommitted(call, root) };
}

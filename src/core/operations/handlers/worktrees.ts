import type { Call } from '../../context.js';
import type { Workspace } from '../../types.js';
import { describeWorkspace } from '../../workspaces/describe.js';
import { type AddRequest, addWorktree } from '../../worktrees/add.js';
import { countUncommitted } from '../../worktrees/git.js';
import type { BranchStart } from '../../worktrees/record.js';

export { removeWorktree as remove } from '../../worktrees/remove.js';

export interface AddResult extends BranchStart {
  outcome: 'created' | 'reopened' | 'restored' | 'replayed';
  workspace: Workspace;
  warnings: string[];
  branch: string;
}

export async function add(call: Call, input: AddRequest): Promise<AddResult> {
  const added = await addWorktree(call, input);
  return { ...added, workspace: await describeWorkspace(call, added.workspace) };
}

export async function changes(call: Call, { root }: { root: string }): Promise<{ changes: number | null }> {
  return { changes: await countUncommitted(call, root) };
}

import type { Call } from '../../context.js';
import { type Counts, countsOf } from '../../format/attention.js';
import { listApprovals } from '../../profiles/approval-list.js';
import type { Workspace } from '../../types.js';
import { listWorkspaces } from '../../workspaces/list.js';

export async function list(
  call: Call,
  { target }: { target?: string },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  return { workspaces: await listWorkspaces(call, target), warnings: [] };
}

export async function statusline(call: Call): Promise<Counts> {
  return countsOf(await listWorkspaces(call), listApprovals(call).approvals);
}

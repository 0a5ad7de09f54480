import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { type Counts, countsOf } from '../../format/attention.js';
import { listApprovals } from '../../profiles/approval-list.js';
import { NullStore } from '../../store/unavailable.js';
import { isFile } from '../../system/files.js';
import type { Workspace } from '../../types.js';
import { listWorkspaces } from '../../workspaces/list.js';

export async function list(
  call: Call,
  { target }: { target?: string },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  return { workspaces: await listWorkspaces(call, target), warnings: [] };
}

export async function statusline(call: Call): Promise<Counts> {
  // tmux runs this every few seconds, so it must not recreate a store that was deleted.
  if (!isFile(call.store.path)) {
    const outage = new LeasemuxError('store_unavailable', 'There is no store.', 'Run: lmx open');
    call.store = new NullStore(call.store, outage);
  }
  return countsOf(await listWorkspaces(call), listApprovals(call).approvals);
}

import type { Call } from '../../context.js';
import { listApprovals } from '../../profiles/approval-list.js';
import { lastOutputOf, statusCacheOf } from '../../terminals/status/cache.js';
import type { Approval, Notification, Workspace } from '../../types.js';
import { describeWorkspaces } from '../../workspaces/describe.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { loadWithCleanup } from '../../workspaces/list.js';
import { notify } from '../../workspaces/notify.js';

const RECENT_OUTPUT_MS = 6000;

export interface WatchResult {
  workspaces: Workspace[];
  approvals: Approval[];
  notifications: Notification[];
  bell: boolean;
  /** The addresses of the terminals that may have printed output in the last few seconds. */
  stirring: string[];
  warnings: string[];
}

/** One poll by a caller that polls repeatedly, such as the TUI or `lmx watch`. */
export async function watch(call: Call): Promise<WatchResult> {
  const cache = statusCacheOf(call);
  const seenAt = Date.now();
  const { workspaces: handles, snapshot } = await (cache.isCleanupDue()
    ? loadWithCleanup(call, true)
    : loadInventory(call));
  const { workspaces, described } = await describeWorkspaces(call, handles, (context, terminals) =>
    cache.observe(context, terminals, seenAt),
  );
  const { approvals } = listApprovals(call);
  // Without the store, there is no record of which notifications were already sent.
  const notifications = call.store.outage
    ? []
    : await notify(call, described, approvals, { clients: snapshot.clients, seenAt });
  const recentlyActive = [...described.keys()].filter(
    (terminal) => lastOutputOf(terminal) > Date.now() - RECENT_OUTPUT_MS,
  );
  return {
    workspaces,
    approvals,
    notifications,
    bell: notifications.length > 0 && call.preferences().bell,
    stirring: recentlyActive.map(({ address }) => address),
    warnings: [],
  };
}

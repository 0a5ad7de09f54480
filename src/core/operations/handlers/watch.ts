import type { Call } from '../../context.js';
import type { Approval, Notification, Workspace } from '../../types.js';
import { lastOutputOf, statusCacheOf } from '../../terminals/status/cache.js';
import { describeWorkspaces } from '../../workspaces/describe.js';
import { notify } from '../../workspaces/notify.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { listApprovals } from '../../profiles/approval-list.js';
import { loadWithCleanup } from '../../workspaces/list.js';

const STIRRING_MS = 6000;

export interface Watched {
  workspaces: Workspace[];
  approvals: Approval[];
  notifications: Notification[];
  bell: boolean;
  /** The addresses of the terminals that may have printed in the last seconds. */
  stirring: string[];
  warnings: string[];
}

/** One round of a caller that asks again and again. */
export async function watch(call: Call): Promise<Watched> {
  const cache = statusCacheOf(call);
  const seenAt = Date.now();
  const { workspaces: handles, snapshot } = await (cache.isCleanupDue()
    ? loadWithCleanup(call, true)
    : loadInventory(call));
  const { workspaces, described } = await describeWorkspaces(call, handles, (context, terminals) =>
    cache.observe(context, terminals, seenAt),
  );
  const { approvals } = listApprovals(call);
  // Only the store knows what has been announced.
  const notifications = call.store.outage
    ? []
    : await notify(call, described, approvals, { clients: snapshot.clients, seenAt });
  const stirring = [...described.keys()].filter(
    (terminal) => lastOutputOf(terminal) > Date.now() - STIRRING_MS,
  );
  return {
    workspaces,
    approvals,
    notifications,
    bell: notifications.length > 0 && call.preferences().bell,
    stirring: stirring.map(({ address }) => address),
    warnings: [],
  };
}

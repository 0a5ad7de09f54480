import type { Call } from '../../context.js';
import { isWatcherRunning } from '../../events/watcher-claim.js';
import type { UndeliveredPrompt } from '../../format/inbox.js';
import { listApprovals } from '../../profiles/approval-list.js';
import type { Approval, Notification, Workspace } from '../../types.js';
import { notificationsToShow, notify } from '../../workspaces/notify.js';
import { failedPrompts, hasWaitingPrompts } from '../../workspaces/queue/prompts.js';
import { isAtRest } from '../../workspaces/rest.js';
import { hasRecentOutput, runRound } from '../../workspaces/round.js';

export interface WatchResult {
  workspaces: Workspace[];
  approvals: Approval[];
  undelivered: UndeliveredPrompt[];
  notifications: Notification[];
  bell: boolean;
  /** The addresses of the terminals that may have printed output in the last few seconds. */
  stirring: string[];
  /** Nothing is happening, so the next poll can be put off until `waitForChange` returns. */
  atRest: boolean;
  warnings: string[];
}

/** One poll by a caller that polls repeatedly, such as the TUI or `lmx watch`. */
export async function watch(call: Call): Promise<WatchResult> {
  const round = await runRound(call);
  const { approvals } = listApprovals(call);
  await notify(call, round, approvals);
  const notifications = notificationsToShow(call, round, approvals);
  // A delivery delays the listing, so leave it to the watcher if there is one.
  if (!call.store.outage && hasWaitingPrompts(call.store) && !isWatcherRunning(call.store))
    await (await import('../../workspaces/queue/deliver.js')).deliverDuePrompts(call, round);
  return {
    workspaces: round.workspaces,
    approvals,
    undelivered: failedPrompts(call.store),
    notifications,
    bell: notifications.length > 0 && call.preferences().bell,
    stirring: [...round.described.keys()].filter(hasRecentOutput).map(({ address }) => address),
    atRest: isAtRest(call, round) && !hasWaitingPrompts(call.store),
    warnings: [],
  };
}

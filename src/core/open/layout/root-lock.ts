import type { Call } from '../../context.js';
import { withQueuedLock } from '../../store/queues.js';
import { workspaceKey } from '../../workspaces/identity.js';
import { SCRIPT_TIMEOUT_MS } from './scripts.js';

const LOCK_TIMEOUT_MS = SCRIPT_TIMEOUT_MS + 60_000;

/** One builder for a root at a time. An ordinary lock would run out during a long script, which would then run twice. */
export function withRootLock<T>(call: Call, root: string, work: () => Promise<T>): Promise<T> {
  const queue = `build ${call.store.server} ${workspaceKey(root)}`;
  const whyNot = () => `Another call is still opening ${root}.`;
  return withQueuedLock(call, { queue, patienceMs: LOCK_TIMEOUT_MS, whyNot }, work);
}

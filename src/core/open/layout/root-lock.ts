import type { Call } from '../../context.js';
import { limits } from '../../limits.js';
import { withQueuedLock } from '../../store/queues.js';
import type { WorkspaceIdentity } from '../../workspaces/identity.js';

const LOCK_TIMEOUT_MS = limits.startScriptMs + 60_000;

/**
 * Allows one build per workspace at a time. Workspaces that share a root each have their own lock. An ordinary lock
 * would expire during a long start script, which would then run twice.
 */
export function withRootLock<T>(
  call: Call,
  { key, root }: WorkspaceIdentity,
  work: () => Promise<T>,
): Promise<T> {
  const queue = `build ${call.store.server} ${key}`;
  const timeoutMessage = () => `Another call is still opening ${root}.`;
  return withQueuedLock(call, { queue, timeoutMs: LOCK_TIMEOUT_MS, timeoutMessage }, work);
}

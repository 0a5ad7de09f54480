import type { Call } from '../../context.js';
import { inTurn } from '../../store/queues.js';
import { keyOf } from '../../workspaces/identity.js';
import { SCRIPT_TIMEOUT_MS } from './scripts.js';

const PATIENCE_MS = SCRIPT_TIMEOUT_MS + 60_000;

/** One builder for a root at a time. An ordinary lock would run out during a long script, which would then run twice. */
export function withRootLock<T>(call: Call, root: string, work: () => Promise<T>): Promise<T> {
  const queue = `build ${call.store.server} ${keyOf(root)}`;
  const whyNot = () => `Another call is still opening ${root}.`;
  return inTurn(call, { queue, patienceMs: PATIENCE_MS, whyNot }, work);
}

import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { awaitFront, withTicket } from '../../store/queues.js';
import { keyOf } from '../identity.js';
import { SCRIPT_TIMEOUT_MS } from './scripts.js';

const PATIENCE_MS = SCRIPT_TIMEOUT_MS + 60_000;

/** One builder for a root at a time. An ordinary lock would run out during a long script, which would then run twice. */
export function withRootLock<T>(
  { store, actor, signal }: Call,
  root: string,
  work: () => Promise<T>,
): Promise<T> {
  const queue = `build ${store.server} ${keyOf(root)}`;
  return withTicket(store, { queue, actor, lifeMs: 2 * PATIENCE_MS }, async (id) => {
    const { isFirst } = await awaitFront(store, { queue, id }, { timeoutMs: PATIENCE_MS, signal });
    if (isFirst) return work();
    throw new LeasemuxError(
      'terminal_busy',
      `Another call is still opening ${root}.`,
      'Try again. If an lmx is suspended, resume or end it.',
    );
  });
}

import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import type { CheckoutRef } from '../../review/checkout.js';
import { type DiscardResult, discardWorktree } from '../../landing/discard/discard.js';
import { undoDiscard } from '../../landing/discard/undo.js';

export { planDiscard } from '../../landing/discard/discard.js';
export { listDiscarded } from '../../landing/discard/undo.js';

export function discard(
  call: Call,
  { undo, ...ref }: CheckoutRef & { undo?: string },
): Promise<DiscardResult> {
  if (undo === undefined) return discardWorktree(call, ref);
  if (ref.workspace === undefined) return undoDiscard(call, undo, ref.dir);
  throw new LeasemuxError('bad_input', 'Cannot use both a workspace and --undo.', 'Use only one of them.');
}

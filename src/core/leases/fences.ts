import { claimFenceBlock } from '../store/fence-blocks.js';
import type { Store } from '../store/store.js';
import { FENCE_BLOCK } from '../tmux/options.js';
import type { LeaseState } from './lease-state.js';

/** The rest of a block is left to tmux, which raises fences with no way to claim another. */
const OUR_SHARE = FENCE_BLOCK / 2;

export function nextFence(store: Store, { fence, unreconciled }: LeaseState): number {
  if (fence > 0 && !unreconciled && fence % FENCE_BLOCK < OUR_SHARE) return fence + 1;
  return claimFenceBlock(store, fence > 0 ? Math.floor(fence / FENCE_BLOCK) : -1) * FENCE_BLOCK + 1;
}

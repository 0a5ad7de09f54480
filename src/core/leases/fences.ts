import { claimFenceBlock } from '../store/fence-blocks.js';
import type { Store } from '../store/store.js';
import { FENCE_BLOCK } from '../tmux/options.js';
import type { Guarded } from './guarded.js';
import type { LeaseState } from './lease-state.js';

/** The rest of a block is left to tmux, which raises fences with no way to claim another. */
const OUR_SHARE = FENCE_BLOCK / 2;

/** Blocks from here on are not the store's to give. A thousand of them belong to each second. */
const FIRST_CLOCK_BLOCK = 1e9;
const CLOCK_EPOCH_MS = Date.UTC(2026, 0);

function clockFence(above: number, slot: number): number {
  const second = Math.max(0, Math.floor((Date.now() - CLOCK_EPOCH_MS) / 1000));
  const block = FIRST_CLOCK_BLOCK + second * 1000 + (slot % 1000);
  return Math.max(block, Math.floor(above / FENCE_BLOCK) + 1) * FENCE_BLOCK + 1;
}

export function nextFence(store: Store, { fence, unreconciled }: LeaseState): number {
  if (fence > 0 && !unreconciled && fence % FENCE_BLOCK < OUR_SHARE) return fence + 1;
  // Following the clock's blocks would bring the store's among them.
  if (fence >= FIRST_CLOCK_BLOCK * FENCE_BLOCK) return clockFence(fence, process.pid);
  return claimFenceBlock(store, fence > 0 ? Math.floor(fence / FENCE_BLOCK) : -1) * FENCE_BLOCK + 1;
}

/** With no store to claim from: the next in the pane's block, or else a block named by the time and the pane. */
export function nextFenceWithoutStore({ id, lease: { fence, unreconciled } }: Guarded): number {
  if (fence > 0 && !unreconciled && fence % FENCE_BLOCK < FENCE_BLOCK - 10) return fence + 1;
  return clockFence(fence, Number(/%(\d+)$/.exec(id)?.[1] ?? 0));
}

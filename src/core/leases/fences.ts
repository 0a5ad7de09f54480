import { claimFenceBlock } from '../store/fence-blocks.js';
import type { Store } from '../store/store.js';
import { FENCE_BLOCK } from '../tmux/options.js';
import type { GuardedTerminal } from './guarded.js';
import type { LeaseState } from './lease-state.js';

/**
 * We use the first half of a block. The rest is for tmux, which increments fences but cannot claim a new
 * block.
 */
const FENCES_FOR_LMX = FENCE_BLOCK / 2;

/** Blocks from this number up are derived from the clock, 1000 per second. The store never allocates them. */
const FIRST_CLOCK_BLOCK = 1e9;
const CLOCK_EPOCH_MS = Date.UTC(2026, 0);

function clockFence(above: number, slot: number): number {
  const second = Math.max(0, Math.floor((Date.now() - CLOCK_EPOCH_MS) / 1000));
  const block = FIRST_CLOCK_BLOCK + second * 1000 + (slot % 1000);
  return Math.max(block, Math.floor(above / FENCE_BLOCK) + 1) * FENCE_BLOCK + 1;
}

export function nextFence(store: Store, { fence, unreconciled }: LeaseState): number {
  if (fence > 0 && !unreconciled && fence % FENCE_BLOCK < FENCES_FOR_LMX) return fence + 1;
  // Stay in the clock's range: a store block above this fence could collide with a clock block.
  if (fence >= FIRST_CLOCK_BLOCK * FENCE_BLOCK) return clockFence(fence, process.pid);
  return claimFenceBlock(store, fence > 0 ? Math.floor(fence / FENCE_BLOCK) : -1) * FENCE_BLOCK + 1;
}

/**
 * For when the store is unavailable: the next fence in the pane's block, or a new block derived from the time
 * and the pane id.
 */
export function nextFenceWithoutStore({ id, lease: { fence, unreconciled } }: GuardedTerminal): number {
  if (fence > 0 && !unreconciled && fence % FENCE_BLOCK < FENCE_BLOCK - 10) return fence + 1;
  return clockFence(fence, Number(/%(\d+)$/.exec(id)?.[1] ?? 0));
}

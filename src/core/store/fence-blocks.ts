import type { Store } from './store.js';

/** A block number that was never given out before, and is greater than `floor`. */
export function claimFenceBlock(store: Store, floor: number): number {
  const [row] = store.all<{ last: number }>(
    'UPDATE fence_blocks SET last = max(last, ?) + 1 RETURNING last',
    floor,
  );
  if (!row) throw new Error('The store has lost its fence counter.');
  return row.last;
}

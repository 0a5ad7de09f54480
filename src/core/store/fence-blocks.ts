import type { Store } from './store.js';

/** Allocates a block number that has never been used and is greater than `floor`. */
export function claimFenceBlock(store: Store, floor: number): number {
  const [row] = store.all<{ last: number }>(
    'UPDATE fence_blocks SET last = max(last, ?) + 1 RETURNING last',
    floor,
  );
  if (!row) throw new Error('The fence counter is missing from the store.');
  return row.last;
}

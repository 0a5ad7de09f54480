export const seed = Number(process.env.STRESS_SEED ?? 20261225);

/** The same choices for the same seed. The scheduler still decides what meets what. */
export function randomFrom(start) {
  let state = start;
  // mulberry32
  const fraction = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return {
    fraction,
    chance: (share) => fraction() < share,
    pick: (items) => items[Math.floor(fraction() * items.length)],
  };
}

/** There are two crowds: one contends for terminals, and one does the work of a day. */
export const killsPerCrowd = Math.ceil(Number(process.env.STRESS_KILLS ?? 1000) / 2);

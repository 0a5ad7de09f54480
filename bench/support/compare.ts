export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds on the clock. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Each contender's median. They take turns, so that a change in the machine's load reaches them all,
 * and a first round that only fills caches is left out. A contender that is null stays null.
 */
export async function interleave(contenders, rounds) {
  const present = Object.entries(contenders).filter(([, measure]) => measure);
  const samples = new Map(present.map(([name]) => [name, []]));
  for (let round = 0; round <= rounds; round++)
    for (const [name, measure] of present) samples.get(name).push(await measure(round));
  return Object.fromEntries(
    Object.keys(contenders).map((name) => [
      name,
      samples.has(name) ? median(samples.get(name).slice(1)) : null,
    ]),
  );
}

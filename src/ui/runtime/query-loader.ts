import { isDeepStrictEqual } from 'node:util';
import type { Authority } from '../../core/operations/authority.js';
import type { Loaded, LoadedMessage } from '../state/display.js';
import { explainError } from '../state/hints.js';
import type { State } from '../state/model.js';
import { isDue, type LastLoad, type Query } from '../state/query.js';

/** A result is kept this long after it has left the screen, so that going back to it is instant. */
const KEEP_MS = 60_000;

interface LoaderOptions {
  authority: Authority;
  state(): State;
  dispatch(message: LoadedMessage): void;
  /** The queries that are on screen, most important first. */
  wanted(): Query[];
  /** When each terminal was last seen to have output. */
  outputAt: ReadonlyMap<string, number>;
}

/** Returns a function that loads the wanted queries that are due, one at a time. It never rejects. */
export function createQueryLoader({ authority, state, dispatch, wanted, outputAt }: LoaderOptions) {
  const loads = new Map<string, LastLoad & { wantedAt: number }>();

  /** The queries for the next call. They are chosen again after each, because the cursor may have moved. */
  function nextDue(done: ReadonlySet<string>): Query[] {
    const now = Date.now();
    const queries = wanted().filter(({ id }) => !done.has(id));
    for (const { id } of queries) {
      const last = loads.get(id);
      if (last) last.wantedAt = now;
    }
    const isDueAt = (one: Query, time: number) => isDue(one, loads.get(one.id), time, outputAt);
    const first = queries.find((one) => isDueAt(one, now));
    if (!first?.batch) return first ? [first] : [];
    // Those that are half as old as they may be come along, so that they do not each need a call later.
    return queries.filter((one) => one.batch === first.batch && isDueAt(one, now + one.maxAgeMs / 2));
  }

  async function load(first: Query, queries: readonly Query[]): Promise<void> {
    const { name, batch } = first;
    const now = Date.now();
    for (const { id, version } of queries) loads.set(id, { at: now, wantedAt: now, version });
    const dropped = [...loads].filter(([, last]) => now - last.wantedAt > KEEP_MS).map(([old]) => old);
    for (const old of dropped) loads.delete(old);
    const resultFor = await authority
      .call(name, batch?.combine(queries.map(({ input }) => input)) ?? first.input)
      .then(
        (value) =>
          ({ input }: Query): Loaded => ({ value: batch?.extract(value, input) ?? value }),
        (error: unknown) => (): Loaded => ({ error: explainError(state(), error) }),
      );
    // An unchanged result keeps its identity, and so whatever was computed from it.
    const results = queries
      .map((one) => [one.id, resultFor(one)] as const)
      .filter(([id, result]) => !isDeepStrictEqual(state().display.loaded.get(id), result));
    if (results.length > 0 || dropped.length > 0) dispatch({ kind: 'loaded', results, dropped });
  }

  return async (): Promise<void> => {
    // A call that takes longer than its maximum age must not keep the others waiting for ever.
    const done = new Set<string>();
    for (let next = nextDue(done); next[0]; next = nextDue(done)) {
      for (const { id } of next) done.add(id);
      await load(next[0], next);
    }
  };
}

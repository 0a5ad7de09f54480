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

  // Chosen again after each call, because the cursor may have moved meanwhile.
  function nextDue(done: ReadonlySet<string>): Query | undefined {
    const now = Date.now();
    const queries = wanted();
    for (const { id } of queries) {
      const last = loads.get(id);
      if (last) last.wantedAt = now;
    }
    return queries.find((one) => !done.has(one.id) && isDue(one, loads.get(one.id), now, outputAt));
  }

  async function load({ id, name, input, version }: Query): Promise<void> {
    const now = Date.now();
    loads.set(id, { at: now, wantedAt: now, version });
    const dropped = [...loads].filter(([, last]) => now - last.wantedAt > KEEP_MS).map(([old]) => old);
    for (const old of dropped) loads.delete(old);
    const result: Loaded = await authority.call(name, input).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: explainError(state(), error) }),
    );
    const earlier = state().display.loaded.get(id);
    // An unchanged result keeps its identity, and so whatever was computed from it.
    const isSame = earlier !== undefined && isDeepStrictEqual(earlier, result);
    if (!isSame || dropped.length > 0)
      dispatch({ kind: 'loaded', id, result: isSame ? earlier : result, dropped });
  }

  return async (): Promise<void> => {
    // A call that takes longer than its maximum age must not keep the others waiting for ever.
    const done = new Set<string>();
    for (let next = nextDue(done); next; next = nextDue(done)) {
      done.add(next.id);
      await load(next);
    }
  };
}

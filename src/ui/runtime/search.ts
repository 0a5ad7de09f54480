// Searches all machines at once, and reports their matches as they are found.
import type { Authority } from '../../core/operations/authority.js';
import type { Result } from '../../core/operations/table.js';
import { isSearchingFor, type Progress, withProgress } from '../modes/search.js';
import { explainError } from '../state/hints.js';
import { type Effect, step } from '../state/model.js';
import type { Loop } from './feed.js';

/** How soon a search stops after its text has changed, or its box has closed. */
const CHECK_MS = 100;

export async function runSearch(
  loop: Loop,
  authorityOf: (host: string | undefined) => Authority,
  { input, hosts }: Extract<Effect, { kind: 'search' }>,
): Promise<void> {
  const stopping = new AbortController();
  const check = setInterval(() => isSearchingFor(loop.state(), input) || stopping.abort(), CHECK_MS).unref();

  async function searchOn(host: string | undefined): Promise<void> {
    const report = (progress: Progress) =>
      loop.dispatch({
        kind: 'update',
        update: (state) => step(isSearchingFor(state, input) ? withProgress(state, host, progress) : state),
      });
    const located = (text: string) => (host === undefined ? text : `${host}: ${text}`);
    let reported = 0;
    const add = (matches: Result<'search'>['matches']) => {
      reported += matches.length;
      report({ matches: matches.map((match) => ({ ...match, host })) });
    };
    try {
      const { matches, truncated, warnings } = await authorityOf(host).call('search', input, {
        signal: stopping.signal,
        onPartial: (partial) => add((partial as Pick<Result<'search'>, 'matches'>).matches),
      });
      add(matches.slice(reported));
      report({ truncated, problems: warnings.map(located), isLast: true });
    } catch (error) {
      report({ problems: [located(explainError(loop.state(), error, 'search'))], isLast: true });
    }
  }

  await Promise.all(hosts.map(searchOn));
  clearInterval(check);
}

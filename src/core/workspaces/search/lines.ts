// The lines of a terminal that `search` reads, newest first. Secrets are masked before the search, so that a match
// cannot confirm a guess at one.
import type { Entry } from '../../agents/transcripts/reader.js';
import type { SearchMatch } from '../../format/search-match.js';
import { redact } from '../../redact.js';

export interface Line extends Pick<SearchMatch, 'linesFromEnd' | 'role'> {
  text: string;
  /** The lines around it are `within[index - 1]` and so on. */
  within: readonly string[];
  index: number;
}

export const splitScreen = (text: string) => text.trimEnd().split('\n');

export function* screenLines(text: string, secrets: readonly string[]): Generator<Line> {
  const within = splitScreen(redact(text, secrets));
  for (let index = within.length - 1; index >= 0; index--)
    yield { text: within[index]?.trimEnd() ?? '', within, index, linesFromEnd: within.length - 1 - index };
}

/** Yields null for an entry without text, so that the caller can pause in a long run of tool calls. */
export function* transcriptLines(
  newestFirst: Iterable<Entry>,
  secrets: readonly string[],
): Generator<Line | null> {
  let linesFromEnd = 0;
  for (const entry of newestFirst) {
    if (entry.kind !== 'prompt' && entry.kind !== 'reply') {
      yield null;
      continue;
    }
    const role = entry.kind === 'prompt' ? 'user' : 'assistant';
    const within = redact(entry.text, secrets).split(/\r?\n/);
    for (let index = within.length - 1; index >= 0; index--)
      yield { text: within[index] ?? '', within, index, linesFromEnd, role };
    linesFromEnd++;
  }
}

const BATCH_CHARACTERS = 128 * 1024;
const BATCH_ITEMS = 1000;

/** Groups lines into batches that are each quick to read and to search. */
export function* inBatches(lines: Iterable<Line | null>): Generator<Line[]> {
  let [batch, characters, items]: [Line[], number, number] = [[], 0, 0];
  for (const line of lines) {
    if (line?.text) batch.push(line);
    characters += line?.text.length ?? 0;
    if (characters < BATCH_CHARACTERS && ++items < BATCH_ITEMS) continue;
    yield batch;
    [batch, characters, items] = [[], 0, 0];
  }
  yield batch;
}

import { findAgain } from '../../core/format/find-again.js';
import type { Result } from '../../core/operations/table.js';
import type { OnHost } from './model.js';

export type Match = OnHost<Result<'search'>['matches'][number]>;

export interface Located {
  /** Which of the texts has the match. `line` is that text, and the offsets are into it. */
  index: number;
  line: string;
  start: number;
  end: number;
}

/** Where a match is in a later copy of its lines or messages, `fromEnd` of which followed it. */
export function locate(match: Match, texts: readonly string[], fromEnd: number): Located | undefined {
  // The search marks where it has cut a long line.
  const skipped = Number(match.start > 0 && match.line.startsWith('…'));
  const wanted = match.line.slice(skipped).replace(/…$/, '').trimEnd();
  const index = findAgain(texts, wanted, fromEnd);
  const line = texts[index];
  if (line === undefined) return undefined;
  const offset = line.indexOf(wanted) - skipped;
  return { index, line, start: offset + match.start, end: offset + match.end };
}

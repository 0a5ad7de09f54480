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

/**
 * Finds a match again in a later copy of the lines or messages that it was found in. `fromEnd` of them
 * followed it then, and more may have been added since, so the nearest at or above that place is taken.
 */
export function locate(match: Match, texts: readonly string[], fromEnd: number): Located | undefined {
  // The search marks where it has cut a long line.
  const skipped = Number(match.start > 0 && match.line.startsWith('…'));
  const wanted = match.line.slice(skipped).replace(/…$/, '').trimEnd();
  const place = texts.length - 1 - fromEnd;
  const above = texts.findLastIndex((text, index) => index <= place && text.includes(wanted));
  const index = above >= 0 ? above : texts.findIndex((text) => text.includes(wanted));
  const line = texts[index];
  if (line === undefined) return undefined;
  const offset = line.indexOf(wanted) - skipped;
  return { index, line, start: offset + match.start, end: offset + match.end };
}

// Pages through an answer. Transcripts are never copied, so each page reads the answer again.
import { LeasemuxError } from '../../errors.js';
import { firstInJson, nextBoundary } from '../../format/text.js';
import { quickHash } from '../../system/digest.js';
import type { Bounds } from '../run/paging.js';

export interface AnswerPage {
  answer: string | null;
  /** Whether more of the answer follows. */
  truncated: boolean;
  /** Where to continue reading. Null at the end. */
  cursor: string | null;
}

function offsetOf(cursor: string, text: string): number {
  const [, hash, offset] = /^answer-(\w+):(\d{1,15})$/.exec(cursor) ?? [];
  if (hash === undefined)
    throw new LeasemuxError(
      'bad_input',
      `"${cursor}" is not an answer's cursor.`,
      'Pass a cursor exactly as answer returned it.',
    );
  if (hash !== quickHash(text))
    throw new LeasemuxError(
      'not_found',
      'The answer has changed since that cursor was returned.',
      'Read it again without a cursor.',
    );
  return Number(offset);
}

/** Secrets must already be masked, because one that is split between pages would no longer match. */
export function pageOf(
  answer: string | null,
  cursor: string | undefined,
  { maxBytes, maxLines, maxJsonBytes = Infinity }: Bounds,
): AnswerPage {
  const start = cursor === undefined ? 0 : offsetOf(cursor, answer ?? '');
  if (answer === null) return { answer, truncated: false, cursor: null };
  const rest = Buffer.from(answer).subarray(start);
  const lines = rest
    .toString()
    .split(/(?<=\n)/)
    .slice(0, maxLines)
    .join('');
  let end = firstInJson(rest.subarray(0, Math.min(maxBytes, Buffer.byteLength(lines))), maxJsonBytes).length;
  while (end > 0 && nextBoundary(rest, end) !== end) end--;
  // Every page has at least one character.
  if (end === 0) end = nextBoundary(rest, 1);
  const truncated = end < rest.length;
  return {
    answer: rest.toString('utf8', 0, end),
    truncated,
    cursor: truncated ? `answer-${quickHash(answer)}:${start + end}` : null,
  };
}

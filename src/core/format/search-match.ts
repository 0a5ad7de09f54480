// A match of `search`, and how its line is cut to fit.

export interface SearchMatch {
  terminal: string;
  paneId: string | null;
  instance: string | null;
  source: 'screen' | 'transcript';
  /** A long line is cut around the match, and each cut is marked with an ellipsis. */
  line: string;
  /** Where the first match in `line` starts and ends, in UTF-16 code units. */
  start: number;
  end: number;
  /** On the screen, how many lines follow this one. In a transcript, how many messages follow its message. */
  linesFromEnd: number;
  /** In a transcript, who wrote it. */
  role?: 'user' | 'assistant';
  /** Up to two lines on either side. */
  before: string[];
  after: string[];
}

const MAX_LINE = 300;
const LEAD_IN = 60;

/** Moves an offset back, if it would split a surrogate pair. */
const boundary = (text: string, offset: number) =>
  /[\udc00-\udfff]/.test(text[offset] ?? '') ? offset - 1 : offset;

export function cutAround(line: string, start = 0, end = 0): Pick<SearchMatch, 'line' | 'start' | 'end'> {
  if (line.length <= MAX_LINE) return { line, start, end };
  const from = end <= MAX_LINE ? 0 : boundary(line, Math.max(0, start - LEAD_IN));
  const to = boundary(line, Math.min(line.length, from + MAX_LINE));
  const head = from > 0 ? '…' : '';
  return {
    line: `${head}${line.slice(from, to)}${to < line.length ? '…' : ''}`,
    start: head.length + start - from,
    end: head.length + Math.min(end, to) - from,
  };
}

export const withoutCutMarks = (line: string) => line.replace(/^…|…$/g, '');

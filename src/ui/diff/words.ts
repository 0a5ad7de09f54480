// Finds the words that differ between removed lines and the lines that replace them.
import { diffArrays } from 'diff';

/** From the first offset up to the second. */
export type Range = [start: number, end: number];

const MAX_WORDS = 400;
const MAX_EDITS = 40;
/** Below this share of unchanged text, marking the rest would only add noise. */
const MIN_SIMILARITY = 0.45;
/** How many added lines are tried as the replacement of each removed one. */
const CANDIDATES = 4;

const wordsOf = (text: string) => text.match(/[\p{L}\p{N}_]+|\s+|\P{M}\p{M}*|\p{M}+/gu) ?? [];

/** The changed parts of each line. Undefined if the lines have little in common. */
function compare(before: string, after: string): [Range[], Range[]] | undefined {
  const [oldWords, newWords] = [wordsOf(before), wordsOf(after)];
  if (Math.max(oldWords.length, newWords.length) > MAX_WORDS) return undefined;
  const parts = diffArrays(oldWords, newWords, { maxEditLength: MAX_EDITS });
  if (!parts) return undefined;
  const rangesIn = (line: string, side: 'added' | 'removed') => {
    const ranges: Range[] = [];
    let end = 0;
    for (const part of parts.filter((one) => one[side] || !(one.added || one.removed))) {
      const start = end;
      end += part.value.join('').length;
      if (!part[side]) continue;
      const last = ranges.at(-1);
      if (last && line.slice(last[1], start).trim() === '') last[1] = end;
      else ranges.push([start, end]);
    }
    return ranges;
  };
  const inkOf = (text: string) => text.replace(/\s+/g, '').length;
  const shared = inkOf(
    parts.flatMap(({ added, removed, value }) => (added || removed ? [] : value)).join(''),
  );
  if (2 * shared < MIN_SIMILARITY * (inkOf(before) + inkOf(after))) return undefined;
  return [rangesIn(before, 'removed'), rangesIn(after, 'added')];
}

/** The changed parts of each of `lines`, which follow each other in a hunk. */
export function changedWords(
  lines: readonly { change: 'added' | 'removed' | null; text: string }[],
): Range[][] {
  const ranges = lines.map((): Range[] => []);
  let next = 0;
  lines.forEach(({ change, text }, index) => {
    if (change !== 'removed') return;
    next = Math.max(next, index);
    while (lines[next]?.change === 'removed' && lines[next - 1]?.change !== 'added') next++;
    for (let candidate = next; candidate < next + CANDIDATES; candidate++) {
      const added = lines[candidate];
      if (added?.change !== 'added') return;
      const pair = compare(text, added.text);
      if (!pair) continue;
      [ranges[index], ranges[candidate]] = pair;
      next = candidate + 1;
      return;
    }
  });
  return ranges;
}

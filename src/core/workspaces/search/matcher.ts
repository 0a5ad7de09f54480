import { LeasemuxError, messageOf } from '../../errors.js';
import { formatDuration } from '../../format/duration.js';
import { limits } from '../../limits.js';
import { type Hit, hitsIn, RegexThread } from '../../system/regex-thread.js';

export interface Matcher {
  hitsIn(lines: readonly string[]): Promise<Hit[]>;
  close(): Promise<void>;
}

const badText = (message: string, hint: string) => new LeasemuxError('bad_input', message, hint);

/** Case matters only if the text has a capital letter. In a pattern, `\S` and `\p{L}` are not capitals. */
function patternFor(text: string, isRegex: boolean): RegExp {
  if (/[\r\n]/.test(text))
    throw badText('The text has a line break, and lines are searched one at a time.', 'Search for one line.');
  const letters = isRegex ? text.replace(/\\(?:[pP]\{[^}]*\}|.)/g, '') : text;
  const flags = /\p{Lu}/u.test(letters) ? '' : 'i';
  if (!isRegex) return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags);
  try {
    // Unicode mode refuses harmless escapes such as `\-`, so it is used only where it is needed.
    return new RegExp(text, /\\[pPu]\{|[\ud800-\udbff]/.test(text) ? `${flags}u` : flags);
  } catch (error) {
    throw badText(`${messageOf(error)}.`, 'Use a JavaScript regular expression, or search without --regex.');
  }
}

export function matcherFor(text: string, isRegex: boolean): Matcher {
  const pattern = patternFor(text, isRegex);
  if (!isRegex)
    return { hitsIn: (lines) => Promise.resolve(hitsIn(pattern, lines)), close: () => Promise.resolve() };
  const thread = new RegexThread(pattern);
  return {
    async hitsIn(lines) {
      const hits = await thread.hitsIn(lines, limits.searchPatternMs);
      if (hits) return hits;
      throw badText(
        `The regular expression is too slow: it was stopped after ${formatDuration(limits.searchPatternMs)} on one piece of text.`,
        'Avoid a repetition inside another, such as (a+)+, and a leading .*',
      );
    },
    close: () => thread.close(),
  };
}

// Tells commands from text that was typed or pasted into the wrong window, by the keys and their timing.
import type { Key, Press } from './key.js';

/** Keys that are closer together than this were pasted. */
export const PASTE_GAP_MS = 30;
/** A key that is closer than this to the one before was typed without a look at the screen. */
export const WORD_GAP_MS = 120;
/** How long a character waits before it acts, in case it is the start of a word. */
export const HOLD_MS = 350;
/** Keys that are further apart than this are not in one word. */
export const WORD_END_MS = 1000;
/** After a pause this long, the key that opened a text box was a command however slowly you type. */
const CLEAR_PAUSE_MS = 700;
const PACE_SAMPLES = 12;
/** How long keys are ignored after stray ones, and how long a text box is then in doubt. */
const afterStrays = {
  one: { ignoreMs: 500, doubtMs: 2000 },
  many: { ignoreMs: 2000, doubtMs: 10_000 },
  ended: { ignoreMs: 500, doubtMs: 0 },
};

export interface Typing {
  last: Press | null;
  /** The latest keys that were no command: one, many, or text that has come to its end. */
  strays: { kind: keyof typeof afterStrays; at: number } | null;
  /** A key that waits to act, and what it would have done when it was pressed. */
  held: { key: Press; intent: string } | null;
  /** When the present mode began, and whether it has taken a key since. */
  openedAt: number;
  hasTakenKey: boolean;
  /** The key that opened it came straight after another character. */
  openedInWord: boolean;
  /** The time before each of the first characters in a text box. Infinity where no character came before. */
  gaps: number[];
  /** Stray text may have opened the text box, so Enter asks first. */
  doubt: { askedAt: number | null } | null;
}

export const notTyping: Typing = {
  last: null,
  strays: null,
  held: null,
  openedAt: -Infinity,
  hasTakenKey: false,
  openedInWord: false,
  gaps: [],
  doubt: null,
};

export const isCharacter = ({ name, text }: Key) => text !== '' && name !== 'paste';

/** False for arrows, Esc, Ctrl and function keys, which no sentence contains. */
export const occursInText = ({ name, text }: Key) =>
  text !== '' || ['enter', 'tab', 'backspace', 'paste'].includes(name) || name.startsWith('alt+');

export const gapBefore = ({ last }: Typing, key: Press) => key.at - (last?.at ?? -Infinity);

export const followsCharacter = (typing: Typing, key: Press) =>
  typing.last !== null && isCharacter(typing.last) && gapBefore(typing, key) < WORD_END_MS;

export const isIgnoring = ({ strays }: Typing, at: number) =>
  strays !== null && at - strays.at < afterStrays[strays.kind].ignoreMs;

export const hasRecentStrays = ({ strays }: Typing, at: number) =>
  strays !== null && at - strays.at < afterStrays[strays.kind].doubtMs;

/** `isSlip` is for a key that may only have missed the one beside it. */
export function withStray(typing: Typing, key: Press, isSlip = false): Typing {
  const isEnd = key.name === 'enter' || key.name === 'paste';
  const isMore = hasRecentStrays(typing, key.at) || (!isSlip && followsCharacter(typing, key));
  return { ...typing, strays: { kind: isEnd ? 'ended' : isMore ? 'many' : 'one', at: key.at } };
}

/** After keys that were typed ahead have been dropped, those that follow are no commands either. */
export const afterDroppedKeys = (typing: Typing, at: number): Typing => ({
  ...typing,
  strays: { kind: 'many', at },
});

/** Whether an Enter in the list belongs to text: a paste, an empty line, or a sentence that had paused. */
export function endsText(typing: Typing, key: Press): boolean {
  const { last, strays } = typing;
  if (key.name !== 'enter' || !last || !occursInText(last)) return false;
  const isQuick = gapBefore(typing, key) < (last.name === 'enter' ? WORD_GAP_MS : PASTE_GAP_MS);
  return isQuick || (strays?.kind === 'many' && hasRecentStrays(typing, key.at));
}

/** Whether the first key in a text box looks like the rest of a word, as the `top` of "stop" does. */
export function continuesWord(typing: Typing, key: Press): boolean {
  if (!occursInText(key) || key.name === 'paste') return false;
  const gap = gapBefore(typing, key);
  // As in "ls -l": the key that opened the box was the last of a word.
  const endsWord = typing.openedInWord && (key.name === 'space' || key.name === 'enter');
  return gap < (endsWord ? WORD_END_MS : WORD_GAP_MS);
}

export function withGap(typing: Typing, key: Press): Typing {
  if (!isCharacter(key) || typing.gaps.length >= PACE_SAMPLES) return typing;
  const gap = typing.last && isCharacter(typing.last) ? gapBefore(typing, key) : Infinity;
  return { ...typing, gaps: [...typing.gaps, gap] };
}

/** Whether the text followed the key that opened its box at its own pace, as the rest of a word does. */
export function hasEvenPace({ gaps: [first = Infinity, ...later] }: Typing): boolean {
  const median = later.toSorted((a, b) => a - b)[later.length >> 1] ?? 0;
  return first < Math.min(CLEAR_PAUSE_MS, 1.6 * median);
}

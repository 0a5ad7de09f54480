// Uses keys and their timing to distinguish commands from stray text: text meant for another window.
import type { Key, Press } from './key.js';

/** Keys that are closer together than this were pasted. */
export const PASTE_GAP_MS = 30;
/** A key that follows another within this time was typed without looking at the screen. */
export const WORD_GAP_MS = 120;
/** How long a character is held before it acts, in case it is the start of a word. */
export const HOLD_MS = 350;
/** Keys that are further apart than this are not in one word. */
export const WORD_END_MS = 1000;
/** After a pause this long, the key that opened a text box was a command, even for a slow typist. */
export const CLEAR_PAUSE_MS = 700;
/** The minimum time before the confirming Enter, so that a double Enter does not confirm. */
export const CONFIRM_ENTER_MS = 400;
const PACE_SAMPLES = 12;
/** How long keys are ignored after stray ones, and for how long a new text box is then suspect. */
const afterStrays = {
  one: { ignoreMs: 500, suspectMs: 2000 },
  many: { ignoreMs: 2000, suspectMs: 10_000 },
  ended: { ignoreMs: 500, suspectMs: 0 },
};

export interface Typing {
  last: Press | null;
  /** The latest stray keys: a single key, several, or text that ended with Enter or a paste. */
  strays: { kind: keyof typeof afterStrays; at: number } | null;
  /** The key being held, for how long, and what it would have done when it was pressed. */
  held: { key: Press; ms: number; intent: string } | null;
  /** When the current mode began, and whether it has accepted a key since. */
  openedAt: number;
  hasTakenKey: boolean;
  /** The key that opened the mode came directly after another character. */
  openedInWord: boolean;
  /** The delay before each of a text box's first characters. Infinity if the previous key was not a character. */
  gaps: number[];
  /** Set if stray text may have opened the text box. Enter then asks for confirmation. */
  suspect: { askedAt: number | null } | null;
}

export const notTyping: Typing = {
  last: null,
  strays: null,
  held: null,
  openedAt: -Infinity,
  hasTakenKey: false,
  openedInWord: false,
  gaps: [],
  suspect: null,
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
  strays !== null && at - strays.at < afterStrays[strays.kind].suspectMs;

/** Records a stray key. `isTypo` marks one that may just be a mistyped command. */
export function withStray(typing: Typing, key: Press, isTypo = false): Typing {
  const isEnd = key.name === 'enter' || key.name === 'paste';
  const isMore = hasRecentStrays(typing, key.at) || (!isTypo && followsCharacter(typing, key));
  return { ...typing, strays: { kind: isEnd ? 'ended' : isMore ? 'many' : 'one', at: key.at } };
}

/** After typed-ahead keys are dropped, the keys that follow them are treated as stray too. */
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

/** Whether there was no pause between the key that opened the box and its text, as within one word. */
export function hasEvenPace({ gaps: [first = Infinity, ...later] }: Typing): boolean {
  const median = later.toSorted((a, b) => a - b)[later.length >> 1] ?? 0;
  return first < Math.min(CLEAR_PAUSE_MS, 1.6 * median);
}

// Rejects values that tmux accepts but later crashes on. tmux rejects other invalid values itself.
import type { Problem } from './layouts.js';

/** tmux crashes when it adds a window after index 2^31 - 1, so stay well below that. */
const MAX_WINDOW_INDEX = 1_000_000_000;
/** A window's name must fit in one command with the rest of its first pane. */
const MAX_NAME_BYTES = 4096;
const MAX_PADDING = 10_000;
/** A lower percentage rounds down to zero lines in a new window. */
const MIN_HEIGHT_PERCENT = 5;

export function problemWithIndex(index: number): Problem | undefined {
  if (Number.isInteger(index) && index >= 0 && index <= MAX_WINDOW_INDEX) return undefined;
  return { problem: `must be from 0 to ${MAX_WINDOW_INDEX}`, hint: 'Use a smaller number. ' };
}

export function problemWithName(name: string): Problem | undefined {
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return undefined;
  return { problem: `is over the limit of ${MAX_NAME_BYTES} bytes`, hint: 'Use a shorter name. ' };
}

export function problemWithOption(name: string, value: string): Problem | undefined {
  // tmux accepts any unambiguous prefix of an option's name.
  const is = (option: string, shortest: string) => name.startsWith(shortest) && option.startsWith(name);
  const [, digits, percent] = /^\s*([-+]?\d+)(%?)$/.exec(value) ?? [];
  const number = Number(digits);
  if (is('base-index', 'bas') && number > 0) return problemWithIndex(number);
  if (is('main-pane-height', 'main-pane-h') && number >= 0 && number < (percent ? MIN_HEIGHT_PERCENT : 1))
    return { problem: 'leaves the main pane no lines', hint: `Use at least 1, or ${MIN_HEIGHT_PERCENT}%. ` };
  const paddings = [...value.matchAll(/(?:#\{|;)p\W?-?(\d+)\W?[:;]/g)];
  if (paddings.some(([, width]) => Number(width) > MAX_PADDING))
    return { problem: `pads text to over ${MAX_PADDING} columns`, hint: 'Use a smaller width. ' };
  return undefined;
}

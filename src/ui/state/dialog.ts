// Whether two captures of a terminal show the same dialog.
import { stripVTControlCharacters } from 'node:util';

/** Strips what changes while a dialog is open: colours, spacing, spinners, selection marks and timers. */
const wordingOf = (screen: string) =>
  stripVTControlCharacters(screen)
    .replace(/\b\d+m \d+s\b|\b\d+s\b/g, '')
    .replace(/[^!-~\p{L}\p{N}]/gu, '');

export const isSameDialog = (before: string, after: string) => wordingOf(before) === wordingOf(after);

/** Whether `after` is `before` with the character typed into it, perhaps in place of a placeholder. */
export function showsTyped(before: string, after: string, character: string): boolean {
  const [old, fresh] = [wordingOf(before), wordingOf(after)];
  const shortest = Math.min(old.length, fresh.length);
  let start = 0;
  while (start < shortest && old[start] === fresh[start]) start++;
  let end = 0;
  while (start + end < shortest && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  return fresh.slice(start, fresh.length - end) === character;
}

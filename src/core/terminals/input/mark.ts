// A mark records the position of the last input in a terminal's output, so that `wait` searches only later
// output. It holds hashes and lengths, never the text.
import type { ScreenView } from '../../tmux/capture.js';
import type { TerminalHandle } from '../handle.js';

interface Fingerprint {
  length: number;
  hash: number;
}

export interface InputMark {
  time: number;
  /**
   * The cursor's row, counted from the top of the scrollback. It becomes too large once old lines are
   * dropped.
   */
  row: number;
  /** The text above that row, used to find the row again. */
  above: Fingerprint;
  /** The text before the cursor, usually a prompt. */
  before: Fingerprint;
  /** The lines that the terminal will echo. */
  echoes: Fingerprint[];
  submits: boolean;
  /** For a program that draws above its cursor: hashes of the lines that were already on screen. */
  oldLines?: number[];
  /** The bytes sent so far of a line that has not been submitted. */
  unfinished: number;
  /** How many prompts the shell had shown. */
  prompts?: number;
  /** The run that this input started or answered. */
  run?: string;
  startsRun?: boolean;
  /** The agent that sent this input, or that started the command that it answers. */
  agent?: string;
}

export const CONTEXT_ROWS = 4;
const MAX_ECHOES = 100;
const MAX_OLD_LINES = 200;
const ECHO_SEARCH_CHARACTERS = 200_000;
const [BASE, MODULUS] = [65_599, 2_147_483_647];

// Whitespace is ignored throughout, because wrapping, padding and indentation change it.
export const stripWhitespace = (text: string) => text.replace(/\s+/g, '');

function fingerprintOf(text: string): Fingerprint {
  const stripped = stripWhitespace(text);
  let hash = 0;
  for (let index = 0; index < stripped.length; index++)
    hash = (hash * BASE + stripped.charCodeAt(index)) % MODULUS;
  return { length: stripped.length, hash };
}

/** Every index in `stripped` at which the fingerprinted text starts, found with a rolling hash. */
function occurrences({ length, hash }: Fingerprint, stripped: string): number[] {
  const starts: number[] = [];
  let [rolling, weight] = [0, 1];
  for (let index = 0; index < stripped.length; index++) {
    rolling = (rolling * BASE + stripped.charCodeAt(index)) % MODULUS;
    if (index < length) weight = (weight * BASE) % MODULUS;
    else rolling = (rolling + MODULUS - ((weight * stripped.charCodeAt(index - length)) % MODULUS)) % MODULUS;
    if (index >= length - 1 && rolling === hash) starts.push(index - length + 1);
  }
  return starts;
}

export function positionIn(
  { rows, firstRow, cursor }: ScreenView,
  echoed: string,
): Pick<InputMark, 'row' | 'above' | 'before' | 'echoes'> {
  const index = cursor.row - firstRow;
  return {
    row: cursor.row,
    above: fingerprintOf(rows.slice(Math.max(0, index - CONTEXT_ROWS), index).join('')),
    before: fingerprintOf((rows[index] ?? '').slice(0, cursor.column)),
    echoes: echoed
      .split(/[\r\n]/, MAX_ECHOES)
      .map(fingerprintOf)
      .filter(({ length }) => length > 0),
  };
}

/**
 * A coding agent answers above its input box, so the whole screen counts as output, except for the lines
 * already there.
 */
export function positionInRedrawn(
  view: ScreenView,
  echoed: string,
): ReturnType<typeof positionIn> & Pick<InputMark, 'oldLines'> {
  const onScreen = view.rows.slice(view.screenTop - view.firstRow).filter((row) => row.trim() !== '');
  return {
    ...positionIn({ ...view, cursor: { row: view.screenTop, column: 0 } }, echoed),
    oldLines: onScreen.slice(-MAX_OLD_LINES).map((row) => fingerprintOf(row).hash),
  };
}

function withoutOldLines(text: string, hashes: readonly number[]): string {
  const unmatched = [...hashes];
  const isNew = (line: string) => {
    const index = unmatched.indexOf(fingerprintOf(line).hash);
    if (index !== -1) unmatched.splice(index, 1);
    return index === -1;
  };
  return text.split('\n').filter(isNew).join('\n');
}

export const encodeMark = (mark: InputMark) => Buffer.from(JSON.stringify(mark)).toString('base64url');

const isCount = (value: number) => Number.isInteger(value) && value >= 0 && value <= MODULUS;

/** May throw if the value does not have the shape of a mark. */
function isValidMark({ row, above, before, echoes, oldLines = [], unfinished }: InputMark): boolean {
  const fingerprints = [above, before, ...echoes];
  return (
    Array.isArray(echoes) &&
    Array.isArray(oldLines) &&
    [row, unfinished, ...fingerprints.flatMap(({ length, hash }) => [length, hash])].every(isCount)
  );
}

export function lastInputOf({ lastInput }: TerminalHandle): InputMark | null {
  try {
    const mark = JSON.parse(Buffer.from(lastInput, 'base64url').toString()) as InputMark;
    return isValidMark(mark) ? mark : null;
  } catch {
    return null;
  }
}

/** The number of non-whitespace characters above the marked row. */
function charactersAbove({ rows, screenTop, historyIsFull }: ScreenView, { row, above }: InputMark): number {
  let total = 0;
  const rowStarts = rows.map(
    (text) => (total += stripWhitespace(text).length) - stripWhitespace(text).length,
  );
  const ends = new Set(
    above.length === 0
      ? rowStarts
      : occurrences(above, stripWhitespace(rows.join(''))).map((start) => start + above.length),
  );
  const found =
    rowStarts.slice(0, row + 1).findLast((start) => ends.has(start)) ??
    rowStarts.find((start) => ends.has(start));
  // If it is not found, the row has left the scrollback or the screen was cleared.
  return found ?? (historyIsFull && row < screenTop ? 0 : (rowStarts[Math.min(row, screenTop)] ?? 0));
}

function withoutFirst(count: number, text: string): string {
  const visible = /\S/g;
  for (let skipped = 0; skipped < count; skipped++) if (!visible.test(text)) return '';
  return text.slice(visible.lastIndex);
}

/**
 * The output after the mark, without the echoed input. `echoSeen` is false while the echo may be incomplete.
 */
export function outputSince(view: ScreenView, mark: InputMark): { text: string; echoSeen: boolean } {
  // A program that redraws by clearing the screen leaves copies in the scrollback, so only the screen counts.
  const above = mark.oldLines
    ? stripWhitespace(view.rows.slice(0, view.screenTop).join('')).length
    : charactersAbove(view, mark);
  let text = withoutFirst(above, view.joined);
  if (occurrences(mark.before, stripWhitespace(text.slice(0, 4096)))[0] === 0)
    text = withoutFirst(mark.before.length, text);

  if (mark.oldLines) text = withoutOldLines(text, mark.oldLines);
  const searched = text.slice(0, ECHO_SEARCH_CHARACTERS);
  const positions = Array.from(searched.matchAll(/\S/g), ({ index }) => index);
  const stripped = stripWhitespace(searched);
  const characters = text.split('');
  let from = 0;
  let echoSeen = true;
  for (const echo of mark.echoes) {
    const [first, ...later] = occurrences(echo, stripped).filter((start) => start >= from);
    if (first === undefined) {
      echoSeen = false;
      continue;
    }
    // Input that is typed ahead is echoed again, after the next prompt.
    const afterPrompt = later.find((start) => /[$#%>❯] $/.test(text.slice(0, positions[start]).slice(-2)));
    for (const start of [first, afterPrompt ?? first])
      characters.fill('', positions[start], (positions[start + echo.length - 1] ?? 0) + 1);
    from = first + echo.length;
  }
  return { text: characters.join('').replace(/^\s*\n/, ''), echoSeen };
}

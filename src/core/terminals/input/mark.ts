// Where in a terminal's output its last input fell, so that `wait` looks only at what came after.
// The mark holds hashes and lengths, never the text.
import type { ScreenView } from '../../tmux/capture.js';
import type { TerminalHandle } from '../handle.js';

interface Print {
  length: number;
  hash: number;
}

export interface InputMark {
  time: number;
  /** The cursor's row, counted from the top of the history. History that is dropped moves it up. */
  row: number;
  /** The text above that row, by which it is found again. */
  above: Print;
  /** The text before the cursor: a prompt. */
  before: Print;
  /** The lines that the terminal will echo. */
  echoes: Print[];
  submits: boolean;
  /** For a program that draws above its cursor: the lines that were on its screen already. */
  oldLines?: number[];
  /** Bytes of a line that is being sent in parts. */
  unfinished: number;
  /** How many prompts the shell had shown. */
  prompts?: number;
  /** The run that this input started or answered. */
  run?: string;
  startsRun?: boolean;
}

export const CONTEXT_ROWS = 4;
const MAX_ECHOES = 100;
const MAX_OLD_LINES = 200;
const ECHO_SEARCH_CHARACTERS = 200_000;
const [BASE, MODULUS] = [65_599, 2_147_483_647];

// Blanks are left out everywhere: wrapping, padding and indenting add and remove them.
const squeeze = (text: string) => text.replace(/\s+/g, '');

function printOf(text: string): Print {
  const squeezed = squeeze(text);
  let hash = 0;
  for (let index = 0; index < squeezed.length; index++)
    hash = (hash * BASE + squeezed.charCodeAt(index)) % MODULUS;
  return { length: squeezed.length, hash };
}

/** Every place in squeezed text at which the printed text starts. */
function occurrences({ length, hash }: Print, squeezed: string): number[] {
  const starts: number[] = [];
  let [rolling, weight] = [0, 1];
  for (let index = 0; index < squeezed.length; index++) {
    rolling = (rolling * BASE + squeezed.charCodeAt(index)) % MODULUS;
    if (index < length) weight = (weight * BASE) % MODULUS;
    else rolling = (rolling + MODULUS - ((weight * squeezed.charCodeAt(index - length)) % MODULUS)) % MODULUS;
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
    above: printOf(rows.slice(Math.max(0, index - CONTEXT_ROWS), index).join('')),
    before: printOf((rows[index] ?? '').slice(0, cursor.column)),
    echoes: echoed
      .split(/[\r\n]/, MAX_ECHOES)
      .map(printOf)
      .filter(({ length }) => length > 0),
  };
}

/** A coding agent answers above its input box, so all of its screen counts, less what was there before. */
export function positionInRedrawn(
  view: ScreenView,
  echoed: string,
): ReturnType<typeof positionIn> & Pick<InputMark, 'oldLines'> {
  const onScreen = view.rows.slice(view.screenTop - view.firstRow).filter((row) => row.trim() !== '');
  return {
    ...positionIn({ ...view, cursor: { row: view.screenTop, column: 0 } }, echoed),
    oldLines: onScreen.slice(-MAX_OLD_LINES).map((row) => printOf(row).hash),
  };
}

function withoutOldLines(text: string, hashes: readonly number[]): string {
  const unmatched = [...hashes];
  const isNew = (line: string) => {
    const index = unmatched.indexOf(printOf(line).hash);
    if (index !== -1) unmatched.splice(index, 1);
    return index === -1;
  };
  return text.split('\n').filter(isNew).join('\n');
}

export const encodeMark = (mark: InputMark) => Buffer.from(JSON.stringify(mark)).toString('base64url');

const isCount = (value: number) => Number.isInteger(value) && value >= 0 && value <= MODULUS;

/** May throw on what is not a mark at all. */
function isWhole({ row, above, before, echoes, oldLines = [], unfinished }: InputMark): boolean {
  const prints = [above, before, ...echoes];
  return (
    Array.isArray(echoes) &&
    Array.isArray(oldLines) &&
    [row, unfinished, ...prints.flatMap(({ length, hash }) => [length, hash])].every(isCount)
  );
}

export function lastInputOf({ lastInput }: TerminalHandle): InputMark | null {
  try {
    const mark = JSON.parse(Buffer.from(lastInput, 'base64url').toString()) as InputMark;
    return isWhole(mark) ? mark : null;
  } catch {
    return null;
  }
}

/** How many characters other than blanks lie above the marked row. */
function charactersAbove({ rows, screenTop, historyIsFull }: ScreenView, { row, above }: InputMark): number {
  let total = 0;
  const rowStarts = rows.map((text) => (total += squeeze(text).length) - squeeze(text).length);
  const ends = new Set(
    above.length === 0
      ? rowStarts
      : occurrences(above, squeeze(rows.join(''))).map((start) => start + above.length),
  );
  const found =
    rowStarts.slice(0, row + 1).findLast((start) => ends.has(start)) ??
    rowStarts.find((start) => ends.has(start));
  // The place has scrolled out of the history, or the screen was cleared.
  return found ?? (historyIsFull && row < screenTop ? 0 : (rowStarts[Math.min(row, screenTop)] ?? 0));
}

function withoutFirst(count: number, text: string): string {
  const visible = /\S/g;
  for (let seen = 0; seen < count; seen++) if (!visible.test(text)) return '';
  return text.slice(visible.lastIndex);
}

/** The output after the mark, less the echo. `echoSeen` is false while the echo may be only half drawn. */
export function outputSince(view: ScreenView, mark: InputMark): { text: string; echoSeen: boolean } {
  // A program that clears its screen to redraw it leaves copies in the history, so only the screen counts.
  const above = mark.oldLines
    ? squeeze(view.rows.slice(0, view.screenTop).join('')).length
    : charactersAbove(view, mark);
  let text = withoutFirst(above, view.joined);
  if (occurrences(mark.before, squeeze(text.slice(0, 4096)))[0] === 0)
    text = withoutFirst(mark.before.length, text);

  if (mark.oldLines) text = withoutOldLines(text, mark.oldLines);
  const searched = text.slice(0, ECHO_SEARCH_CHARACTERS);
  const positions = Array.from(searched.matchAll(/\S/g), ({ index }) => index);
  const squeezed = squeeze(searched);
  const characters = text.split('');
  let from = 0;
  let echoSeen = true;
  for (const echo of mark.echoes) {
    const [first, ...later] = occurrences(echo, squeezed).filter((start) => start >= from);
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

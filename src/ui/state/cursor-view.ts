// Fits a terminal's screen into the preview so that its cursor is visible, and draws that cursor.
import type { Result } from '../../core/operations/table.js';
import type { Area } from '../components/area.js';
import { graphemes } from '../components/graphemes.js';
import { span, widthOf } from '../components/spans.js';

const escapeSequence = /(\x1b\[[\d;:]*m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\))/;
/** Columns to keep between the cursor and the right edge, where a line is marked as cut. */
const MARGIN = 2;

const withCursor = (character: string, isInverse: boolean) =>
  isInverse ? `\x1b[27m${character}\x1b[7m` : `\x1b[7m${character}\x1b[27m`;

/** Drops the columns before `left`, and inverts the one at `cursor`. Colours are kept. */
function redrawLine(line: string, left: number, cursor?: number): string {
  let column = 0;
  let isInverse = false;
  const drawCharacter = (character: string) => {
    const start = column;
    column += widthOf([span(character)]);
    if (start < left) return ' '.repeat(Math.max(0, column - left));
    return start === cursor ? withCursor(character, isInverse) : character;
  };
  const drawn = line.split(escapeSequence).map((part, index) => {
    if (index % 2 === 0) return graphemes(part).map(drawCharacter).join('');
    if (/^\x1b\[(0;)?7[;m]/.test(part)) isInverse = true;
    else if (/^\x1b\[(0|27)?[;m]/.test(part)) isInverse = false;
    return part;
  });
  if (cursor === undefined || cursor < column) return drawn.join('');
  return drawn.join('') + ' '.repeat(cursor - Math.max(column, left)) + withCursor(' ', isInverse);
}

/** The preview shows the end of this text. */
export function cursorView({ text, cursor }: Result<'screen'>, { width, height }: Area): string {
  // A program that hides the cursor draws its own, and leaves the real one anywhere.
  if (!cursor.visible) return text.trimEnd();
  const all = text.split('\n');
  const used =
    Math.max(
      cursor.row,
      all.findLastIndex((line) => line.trim() !== ''),
    ) + 1;
  const lines = all.slice(0, Math.min(used, Math.max(height, cursor.row + Math.ceil(height / 2))));
  // It moves by half a width at a time, so that the text does not shift with every key.
  const stride = Math.ceil(width / 2);
  const left = Math.min(
    cursor.column,
    stride * Math.ceil(Math.max(0, cursor.column + MARGIN - width + 1) / stride),
  );
  return lines
    .map((line, row) =>
      row === cursor.row ? redrawLine(line, left, cursor.column) : left > 0 ? redrawLine(line, left) : line,
    )
    .join('\n');
}

import { eastAsianWidth } from 'get-east-asian-width';

const TAB_STOP = 8;
const printableAscii = /^[ -~]*$/;
// In a function, because building this class would slow down the start of every command.
const isZeroWidth = (character: string) => /[\p{Cc}\p{Mn}\p{Me}\p{Cf}]/u.test(character);

export const isPrintableAscii = (text: string) => printableAscii.test(text);

/** The columns that a character takes when it is written at `column`. */
export function widthAt(character: string, column: number): number {
  if (character === '\t') return TAB_STOP - (column % TAB_STOP);
  return isZeroWidth(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);
}

/** One string per column. The continuation columns of a wide character or a tab are empty strings. */
function cellsOf(text: string): string[] {
  const cells: string[] = [];
  let [last, leading] = [-1, ''];
  for (const character of text) {
    const width = widthAt(character, cells.length);
    if (width > 0) last = cells.push(character, ...Array<string>(width - 1).fill('')) - width;
    else if (last === -1) leading += character;
    else cells[last] += character;
  }
  if (leading) cells[0] = leading + (cells[0] ?? ' ');
  return cells;
}

/** Turns a character that spans the left edge of `column` into blanks, as a terminal does. */
function splitAt(cells: string[], column: number): void {
  if (cells[column] !== '') return;
  let [start, end] = [column, column];
  while (cells[start] === '') start--;
  while (cells[end] === '') end++;
  cells.fill(' ', start, end);
}

/** One row of a screen, addressed by column. */
export class Row {
  text = '';
  width = 0;
  /** The line continues on the next row. */
  wraps = false;
  /** Part of the row was overwritten or erased. */
  isRedrawn = false;

  /** Puts `text`, which is `width` columns wide, at `column`. */
  write(column: number, text: string, width: number): void {
    if (column >= this.width) {
      this.text += ' '.repeat(column - this.width) + text;
    } else {
      const [before, after] = this.around(column, column + width);
      this.text = before + text + after;
      this.isRedrawn = true;
    }
    this.width = Math.max(this.width, column + width);
  }

  /** Blanks the columns from `start` up to `end`. */
  erase(start: number, end = Infinity): void {
    if (end === Infinity) this.wraps = false;
    if (start >= this.width) return;
    if (end < this.width) return this.write(start, ' '.repeat(end - start), end - start);
    [this.text] = this.around(start, this.width);
    this.width = start;
    this.isRedrawn = true;
  }

  /** Removes columns, and closes the gap. */
  delete(start: number, count: number): void {
    this.replaceWith(this.around(start, start + count).join(''));
  }

  insertBlanks(start: number, count: number, maxWidth: number): void {
    if (start >= this.width) return;
    this.replaceWith(this.around(start, start).join(' '.repeat(count)));
    this.erase(maxWidth, this.width);
  }

  private replaceWith(text: string): void {
    this.text = text;
    this.width = cellsOf(text).length;
    this.isRedrawn = true;
  }

  /** The text before `start`, and the text from `end` on. */
  private around(start: number, end: number): [string, string] {
    if (start === 0 && end >= this.width) return ['', ''];
    if (isPrintableAscii(this.text)) return [this.text.slice(0, start), this.text.slice(end)];
    const cells = cellsOf(this.text);
    splitAt(cells, start);
    splitAt(cells, end);
    return [cells.slice(0, start).join(''), cells.slice(end).join('')];
  }
}

// Applies the redraws in a command's output. A terminal emulator could do this, but it loses tabs and line
// endings, and is too slow to load for each run.
import type { Size } from '../../config/size.js';
import { isPrintableAscii, Row, widthAt } from './row.js';

/** The number of rows that can still be redrawn, or the screen's height if that is greater. */
const OPEN_ROWS = 200;
/**
 * Only binary data has this many zero-width characters in a row. Such a row is flushed to keep the frame
 * small.
 */
const MAX_ROW_CHARACTERS = 4096;

/** The escape sequences that `Screen` handles. Its input must contain no others. */
export const redrawEscape = /\x1b(?:\[[\d;]*[@A-HJKPXdfsu`]|\[\?1049[hl]|[78M])/;
const tokens = new RegExp(`${redrawEscape.source}|\r\n|[\r\n\b]|[^\x1b\r\n\b]+`, 'g');
const redraws = /[\x1b\r\b]/;

export class Screen {
  private rows = [new Row()];
  private current = this.rows[0] as Row;
  private y = 0;
  private x = 0;
  /** The first row that has not scrolled off the screen. */
  private top = 0;
  private saved = { x: 0, y: 0 };
  private finished = '';
  /** How many times the text that is being written has wrapped. */
  private wrapCount = 0;
  /**
   * Set after a carriage return in wrapped text: how many rows up the line began, and whether it was erased.
   */
  private restart: { up: number; erases: boolean } | undefined;
  private wasErased = false;
  private readonly openRows: number;

  constructor(private readonly size: Size) {
    this.openRows = Math.max(OPEN_ROWS, size.rows);
  }

  /** Returns the text that can no longer change, with LF line endings. */
  write(text: string): string {
    for (const [token] of this.skipPlainLines(text).matchAll(tokens)) this.apply(token);
    const { finished } = this;
    this.finished = '';
    return finished;
  }

  /** The current text after what `write` has returned. It may still be redrawn. */
  frame(): string {
    let last = this.rows.length - 1;
    while (last > this.y && !this.rows[last]?.text && !this.rows[last - 1]?.text) last--;
    const lines = this.rows.slice(0, last + 1).map((row, y) => {
      // Keep the trailing space of a prompt.
      if (y === last && y === this.y && this.x === row.width) return row.text;
      return y === last ? withoutPadding(row) : textOf(row);
    });
    return lines.join('');
  }

  /** Fast path: most of a large output just scrolls past and needs no layout. Returns the rest of `text`. */
  private skipPlainLines(text: string): string {
    const firstEnd = text.indexOf('\n') + 1;
    let start = text.length;
    for (let count = 0; count <= this.openRows && start > firstEnd; count++)
      start = text.lastIndexOf('\n', start - 1);
    if (start <= firstEnd || this.y < this.rows.length - 1 || redraws.test(text)) return text;

    this.print(text.slice(0, firstEnd - 1));
    this.newline();
    if (this.y < this.rows.length - 1 || this.current.text) return text.slice(firstEnd);
    this.finish(this.y);
    this.finished += text.slice(firstEnd, start + 1);
    return text.slice(start + 1);
  }

  private apply(token: string): void {
    if (token === '\n') this.newline();
    else if (token === '\r\n') this.newline('\r');
    else if (token === '\r') this.moveToColumn(0);
    else if (token === '\b') this.moveToColumn(this.x - 1);
    else if (token.startsWith('\x1b')) this.control(token);
    else this.print(token);
  }

  private control(escape: string): void {
    const [first = 0, second = 0] = escape.slice(2, -1).split(';', 2).map(Number);
    const count = Math.max(1, first);
    const { current, x, y, top, size } = this;
    switch (escape.slice(-1)) {
      case 'A':
      case 'M':
        return this.moveTo(y - count, x);
      case 'B':
        return this.moveTo(y + count, x);
      case 'C':
        return this.moveToColumn(x + count);
      case 'D':
        return this.moveToColumn(x - count);
      case 'E':
        return this.moveTo(y + count, 0);
      case 'F':
        return this.moveTo(y - count, 0);
      case 'G':
      case '`':
        return this.moveToColumn(count - 1);
      case 'H':
      case 'f':
        return this.moveTo(top + count - 1, second - 1);
      case 'd':
        return this.moveTo(top + count - 1, x);
      case 'J':
        return this.eraseDisplay(first);
      case 'K':
        return this.eraseRow(first);
      case 'X':
        return current.erase(x, x + count);
      case 'P':
        return current.delete(x, count);
      case '@':
        return current.insertBlanks(x, Math.min(count, size.columns), size.columns);
      case 's':
      case '7':
        this.saved = { x, y };
        return;
      case 'u':
      case '8':
        return this.moveTo(this.saved.y, this.saved.x);
      default:
        return this.startPage();
    }
  }

  private print(text: string): void {
    if (text === '') return;
    this.restartLine();
    const { columns } = this.size;
    if (isPrintableAscii(text)) {
      for (let done = 0; done < text.length;) {
        if (this.x >= columns) this.wrap();
        const part = text.slice(done, done + columns - this.x);
        this.put(part, part.length);
        done += part.length;
      }
      return;
    }
    let [part, partWidth] = ['', 0];
    const flush = () => {
      if (part) this.put(part, partWidth);
      [part, partWidth] = ['', 0];
    };
    for (const character of text) {
      const column = this.x + partWidth;
      const width = widthAt(character, column);
      if (character === '\t' && column + width <= this.current.width) {
        // A tab passes over text without erasing it.
        flush();
        this.x += width;
        continue;
      }
      const overflows = width > 0 && column + (character === '\t' ? 1 : width) > columns;
      const isBinary = width === 0 && this.current.text.length + part.length > MAX_ROW_CHARACTERS;
      if (overflows || isBinary) {
        flush();
        this.wrap();
      }
      if (isBinary) this.finish(this.y);
      part += character;
      partWidth += overflows ? widthAt(character, 0) : width;
    }
    flush();
  }

  private put(text: string, width: number): void {
    this.current.write(this.x, text, width);
    this.x += width;
  }

  /**
   * A program that redraws with a carriage return, without moving up, does not know that its line has
   * wrapped. A terminal would keep the first rows of every redraw, but only the last redraw is wanted.
   */
  private restartLine(): void {
    const { restart, y } = this;
    this.restart = undefined;
    this.wasErased = false;
    if (!restart) return;
    this.moveTo(y - restart.up, 0);
    if (restart.erases) for (const row of this.rows.slice(this.y, y + 1)) row.erase(0);
    if (restart.erases && y === this.rows.length - 1) this.rows.length = this.y + 1;
  }

  private wrap(): void {
    const { wrapCount } = this;
    this.current.wraps = true;
    this.nextRow();
    this.wrapCount = wrapCount + 1;
  }

  /** Keeps a CR before the LF if it redraws nothing, so that a file with CRLF line endings is unchanged. */
  private newline(ending = ''): void {
    // Skip the remaining rows of a line that was longer before it was redrawn.
    while (this.current.wraps && this.y < this.rows.length - 1) this.nextRow();
    const { current } = this;
    if (ending && !current.isRedrawn && this.x === current.width) current.write(this.x, ending, 0);
    this.nextRow();
  }

  private nextRow(): void {
    if (this.y === this.rows.length - 1) this.rows.push(new Row());
    this.top = Math.max(this.top, this.rows.length - this.size.rows);
    this.moveTo(this.y + 1, 0);
    if (this.rows.length > this.openRows) this.finish(1);
  }

  private finish(count: number): void {
    for (let done = 0; done < count; done++) this.finished += textOf(this.rows.shift() as Row);
    this.y -= count;
    this.saved.y -= count;
    this.top = Math.max(0, this.top - count);
  }

  private moveTo(y: number, x: number): void {
    this.y = Math.max(0, Math.min(y, this.top + this.size.rows - 1));
    while (this.rows.length <= this.y) this.rows.push(new Row());
    this.current = this.rows[this.y] as Row;
    this.wrapCount = 0;
    this.x = x === this.x ? x : Math.max(0, Math.min(x, this.size.columns - 1));
    this.restart = undefined;
  }

  private moveToColumn(x: number): void {
    // A line editor forces a wrap by writing one space past the edge, followed by a carriage return.
    const restarts = x === 0 && this.wrapCount > 0 && !(this.x === 1 && this.current.text === ' ');
    if (restarts) this.restart = { up: this.wrapCount, erases: this.wasErased };
    else if (x > 0) this.restart = undefined;
    if (x === 0) this.wrapCount = 0;
    this.x = Math.max(0, Math.min(x, this.size.columns - 1));
  }

  /** 0 erases to the right of the cursor, 1 to its left, and 2 both. */
  private eraseRow(mode: number): void {
    if (mode === 1) return this.current.erase(0, this.x + 1);
    const start = mode === 0 ? this.x : 0;
    this.current.erase(start);
    if (start > 0) return;
    this.wasErased = true;
    if (this.restart) this.restart.erases = true;
    const above = this.rows[this.y - 1];
    if (above && this.x < this.size.columns && (mode === 2 || this.wrapCount === 0)) above.wraps = false;
  }

  /**
   * Like `eraseRow`, for the whole screen. Mode 3 clears the scrollback, and is ignored to preserve the
   * output.
   */
  private eraseDisplay(mode: number): void {
    if (mode > 2) return;
    this.eraseRow(mode);
    if (mode !== 0) for (const row of this.rows.slice(this.top, this.y)) row.erase(0);
    if (mode !== 1) this.rows.length = this.y + 1;
  }

  /** A full-screen program draws below the existing output, and its last frame is kept when it exits. */
  private startPage(): void {
    this.moveTo(
      this.rows.findLastIndex(({ text }) => text !== ''),
      0,
    );
    if (this.current.text) this.newline();
    this.top = this.y;
  }
}

/** Trims the spaces that were written to cover longer, earlier text. */
const withoutPadding = ({ text, isRedrawn }: Row) => (isRedrawn ? text.trimEnd() : text);

const textOf = (row: Row) => (row.wraps ? row.text : `${withoutPadding(row)}\n`);

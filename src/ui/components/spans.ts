import stringWidth from 'string-width';
import { printable } from '../../core/format/text.js';
import { graphemes } from './graphemes.js';

export interface Style {
  color?: string;
  backgroundColor?: string;
  bold?: boolean;
  dimColor?: boolean;
  italic?: boolean;
  underline?: boolean;
  inverse?: boolean;
  strikethrough?: boolean;
}

/** A run of text in one style. Create it with `span`, which keeps control characters off the screen. */
export interface Span {
  readonly text: string;
  readonly style: Style;
}

/** Whether every character is printable and one column wide. */
const isNarrow = (text: string) => /^[ -~·±…›↑→↓↳−─-◼✓✗❯]*$/.test(text);

const plain: Style = {};

export const span = (text: string, style = plain): Span => ({
  text: isNarrow(text) ? text : printable(text),
  style,
});
export const dim = (text: string) => span(text, { dimColor: true });
export const bold = (text: string) => span(text, { bold: true });

const sameStyle = (a: Style, b: Style) =>
  a === b ||
  (a.color === b.color &&
    a.backgroundColor === b.backgroundColor &&
    a.bold === b.bold &&
    a.dimColor === b.dimColor &&
    a.italic === b.italic &&
    a.underline === b.underline &&
    a.inverse === b.inverse &&
    a.strikethrough === b.strikethrough);

const sameItems =
  <T>(isSame: (a: T, b: T) => boolean) =>
  (a: readonly T[], b: readonly T[]) =>
    a === b || (a.length === b.length && a.every((item, index) => isSame(item, b[index] as T)));

export const sameSpans = sameItems<Span>((a, b) => a.text === b.text && sameStyle(a.style, b.style));
export const sameLines = sameItems(sameSpans);

export const isPlain = ({ style }: Span) => sameStyle(style, plain);

const textWidth = (text: string) => (isNarrow(text) ? text.length : stringWidth(text));

export const widthOf = (spans: readonly Span[]) => spans.reduce((sum, { text }) => sum + textWidth(text), 0);

function startOf(text: string, width: number): string {
  if (isNarrow(text)) return text.slice(0, width);
  let room = width;
  const characters = graphemes(text.slice(0, 16 * width));
  const end = characters.findIndex((character) => (room -= stringWidth(character)) < 0);
  return (end === -1 ? characters : characters.slice(0, end)).join('');
}

/** As much of the end of `text` as fits. */
export function endOf(text: string, width: number): string {
  if (width <= 0) return '';
  const reversed = (whole: string) => graphemes(whole).reverse().join('');
  const tail = printable(text.slice(-16 * width));
  return textWidth(tail) <= width ? tail : `…${reversed(startOf(reversed(tail), width - 1))}`;
}

export function clip(spans: readonly Span[], width: number, ellipsis = '…'): Span[] {
  if (widthOf(spans) <= width) return [...spans];
  if (width <= 0) return [];
  const kept: Span[] = [];
  let room = width - ellipsis.length;
  for (const { text, style } of spans) {
    const start = startOf(text, room);
    if (start !== text) return [...kept, { text: start + ellipsis, style }];
    kept.push({ text, style });
    room -= textWidth(text);
  }
  return kept;
}

/** As `String.slice`: the offsets count characters, not columns. */
export function sliceSpans(line: readonly Span[], from: number, to = Infinity): Span[] {
  let offset = 0;
  return line.flatMap(({ text, style }) => {
    const part = text.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    offset += text.length;
    return part ? [{ text: part, style }] : [];
  });
}

const blank = (width: number): Span => ({ text: ' '.repeat(width), style: plain });

/** Pads or truncates to exactly `width` columns. */
export function fit(spans: readonly Span[], width: number): Span[] {
  const spare = width - widthOf(spans);
  if (spare >= 0) return [...spans, blank(spare)];
  const kept = clip(spans, width);
  return [...kept, blank(Math.max(0, width - widthOf(kept)))];
}

/** Lines of at most `width` columns, broken between words where possible. */
export function wrap(text: string, width: number, maxLines: number, style?: Style): Span[][] {
  const lines: Span[][] = [];
  let rest = printable(text.replace(/\s+/g, ' '));
  while (lines.length < maxLines - 1 && textWidth(rest) > width) {
    const start = startOf(rest, width);
    const line = start.includes(' ') ? start.slice(0, start.lastIndexOf(' ')) : start;
    lines.push([span(line, style)]);
    rest = rest.slice(line.length).trimStart();
  }
  return [...lines, clip([span(rest, style)], width)];
}

export const textOfLine = (line: readonly Span[]) => line.map(({ text }) => text).join('');

/** Plain text, without trailing spaces or surrounding blank lines. */
export const textOfLines = (lines: readonly (readonly Span[])[]) =>
  lines
    .map((line) => textOfLine(line).trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');

/** Puts `separator` between the parts that have any text. */
export const joined = (parts: readonly (readonly Span[])[], separator: Span): Span[] =>
  parts
    .filter((part) => part.some(({ text }) => text !== ''))
    .flatMap((part) => [separator, ...part])
    .slice(1);

/** The segment of a line that covers `column`. */
export function segmentAt<T extends { span: Span }>(segments: readonly T[], column: number): T | undefined {
  let end = 0;
  return segments.find((segment) => column < (end += textWidth(segment.span.text)));
}

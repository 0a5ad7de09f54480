// Fits another terminal's screen into a narrower area without losing any of its text.
import { clip, sliceSpans, type Span, textOfLine, widthOf } from './spans.js';

/** Shortens padding and horizontal rules, which would only wrap into empty lines. */
const squeeze = (line: readonly Span[]): Span[] =>
  line.map(({ text, style }) => ({ text: text.replace(/([ ─-▟])\1{3,}/g, '$1$1$1'), style }));

function wrapLine(line: readonly Span[], width: number): Span[][] {
  let rest = sliceSpans(line, 0, textOfLine(line).trimEnd().length);
  if (widthOf(rest) > width && /^[ ─-▟]*$/.test(textOfLine(rest))) return [clip(rest, width, '')];
  if (widthOf(rest) > width) rest = squeeze(rest);
  const lines: Span[][] = [];
  while (widthOf(rest) > width) {
    const fitting = textOfLine(clip(rest, width, ''));
    const afterSpace = fitting.lastIndexOf(' ') + 1;
    const end = afterSpace > fitting.length / 2 ? afterSpace : Math.max(1, fitting.length);
    lines.push(sliceSpans(rest, 0, end));
    rest = sliceSpans(rest, end);
  }
  return [...lines, rest];
}

/** Drops empty lines if the screen is taller than `height`. The result can still be taller. */
export function reflow(screen: readonly Span[][], width: number, height: number): Span[][] {
  const lines = screen.flatMap((line) => wrapLine(line, Math.max(1, width)));
  return lines.length > height ? lines.filter((line) => /[^ │┃]/.test(textOfLine(line))) : lines;
}

// Just enough Markdown to make an agent's answer easy to read. Every line of the text stays a line.
import { ACCENT, ACTIVE } from './palette.js';
import { bold, clip, dim, type Span, span, widthOf } from './spans.js';

function inlineSpans(line: string): Span[] {
  return line.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, index) => {
    if (index % 2 === 0) return span(part);
    return part.startsWith('`') ? span(part.slice(1, -1), { color: ACTIVE }) : bold(part.slice(2, -2));
  });
}

/** Breaks between words, and inside a word only if it is longer than a line. Later lines start with `indent` spaces. */
function wrapSpans(spans: readonly Span[], width: number, indent: number): Span[][] {
  if (widthOf(spans) <= width) return [[...spans]];
  let line: Span[] = [];
  let used = 0;
  const lines = [line];
  const add = (text: string, style: Span['style']) => {
    const last = line.at(-1);
    if (last?.style === style) line[line.length - 1] = { text: last.text + text, style };
    else line.push({ text, style });
    used += widthOf([{ text, style }]);
  };
  const breakLine = () => {
    lines.push((line = [span(' '.repeat(indent))]));
    used = indent;
  };
  for (const { text, style } of spans) {
    for (let word of text.match(/ +|[^ ]+/g) ?? []) {
      const needed = widthOf([{ text: word, style }]);
      if (word.startsWith(' ')) {
        add(word.slice(0, Math.max(0, width - used)), style);
        continue;
      }
      if (used + needed > width && needed <= width - indent) breakLine();
      while (word) {
        const fitting = clip([{ text: word.slice(0, 4 * width), style }], width - used, '')[0]?.text;
        // On an empty line, take a character even if it does not fit, or this would never end.
        const part = fitting || (used > indent ? '' : word.slice(0, 1));
        add(part, style);
        word = word.slice(part.length);
        if (word) breakLine();
      }
    }
  }
  return lines;
}

export function markdownLines(text: string, width: number): Span[][] {
  let isCode = false;
  return text.split(/\r?\n/).flatMap((given) => {
    const line = given.replaceAll('\t', '    ').trimEnd();
    const isFence = /^\s*```/.test(line);
    if (isFence) isCode = !isCode;
    const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
    const indent = Math.min(/^ *([-*+] |\d+\. )?/.exec(line)?.[0].length ?? 0, Math.floor(width / 2));
    if (isFence || isCode) return wrapSpans([isFence ? dim(line) : span(line)], width, indent);
    return wrapSpans(
      heading ? [span(heading, { bold: true, color: ACCENT })] : inlineSpans(line),
      width,
      indent,
    );
  });
}

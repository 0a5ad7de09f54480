import { type Span, span, type Style } from './spans.js';

const hues = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

const attributes: Record<number, Style | undefined> = {
  1: { bold: true },
  2: { dimColor: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  9: { strikethrough: true },
  22: { bold: false, dimColor: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  29: { strikethrough: false },
  39: { color: undefined },
  49: { backgroundColor: undefined },
};

function basicColour(code: number): Style | undefined {
  const hue = hues[code % 10];
  const tens = Math.floor(code / 10);
  if (!hue || ![3, 4, 9, 10].includes(tens)) return undefined;
  const colour = tens >= 9 ? `${hue}Bright` : hue;
  return tens === 3 || tens === 9 ? { color: colour } : { backgroundColor: colour };
}

function applySgr(earlier: Style, parameters: string): Style {
  const codes = parameters.split(';').map((code) => parseInt(code, 10) || 0);
  let style = earlier;
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 38 || code === 48 || code === 58) {
      const colour =
        codes.shift() === 5 ? `ansi256(${codes.shift() ?? 0})` : `rgb(${codes.splice(0, 3).join(',')})`;
      if (code !== 58) style = { ...style, [code === 38 ? 'color' : 'backgroundColor']: colour };
    } else {
      style = code === 0 ? {} : { ...style, ...(attributes[code] ?? basicColour(code)) };
    }
  }
  return style;
}

const sequence =
  /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-~]|[\x0e\x0f]|(\t)/g;

/** A captured screen as styled lines. Styles are kept; every other sequence is dropped. */
export function parseAnsi(screen: string): Span[][] {
  // In tmux's captures, a style carries over from one line to the next.
  let style: Style = {};
  return screen.split('\n').map((line) => {
    const spans: Span[] = [];
    let start = 0;
    let column = 0;
    const add = (text: string) => {
      if (text) spans.push(span(text, style));
      column += text.length;
    };
    for (const { 0: whole, 1: sgr, 2: tab, index } of line.matchAll(sequence)) {
      add(line.slice(start, index));
      start = index + whole.length;
      if (tab) add(' '.repeat(8 - (column % 8)));
      if (sgr !== undefined) style = applySgr(style, sgr);
    }
    add(line.slice(start));
    return spans;
  });
}

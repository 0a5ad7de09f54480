// Simple text has only the styles that chalk writes, and characters that never join their neighbours.
const style = String.raw`\x1b\[(?:[0-479]|2[2-479]|[349][0-7]|10[0-7]|[34]9|[34]8;5;\d+|[34]8;2;\d+;\d+;\d+)m`;
const narrow = String.raw` -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2319\u232b-\u23e8\u23f4-\u25fc\u2713-\u2727\u2729-\u274b\u2758-\u2794\u2800-\u28ff`;
const wide = String.raw`\u3001-\u3029\u3041-\u3096\u30a1-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60`;

const styles = new RegExp(style, 'g');
const notNarrow = new RegExp(`[^${narrow}]`, 'g');
const allWide = new RegExp(`^[${wide}]+$`);
// Stock Ink drops the style that stays where bold and dim together give way to one of them.
const boldAndDim = /\x1b\[([12])m(?:[^\x1b]|\x1b(?!\[(?:22|0)m))*?\x1b\[(?!\1)[12]m/;

function measure(line) {
  if (boldAndDim.test(line)) return undefined;
  const text = line.replace(styles, '');
  const others = text.match(notNarrow);
  if (!others) return text.length;
  return allWide.test(others.join('')) ? text.length + others.length : undefined;
}

const REMEMBERED_LINES = 500;
const widths = new Map();

/** The columns that a line of simple text takes. Undefined for any other. */
export function simpleWidth(line) {
  if (!widths.has(line)) {
    if (widths.size >= REMEMBERED_LINES) widths.clear();
    widths.set(line, measure(line));
  }
  return widths.get(line);
}

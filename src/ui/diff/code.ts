// Styles lines of code. It uses only the terminal's own colours, so it suits both dark and light themes.
import { printable } from '../../core/format/text.js';
import { ERROR, SUCCESS } from '../components/palette.js';
import { sliceSpans, type Span, type Style, textOfLine } from '../components/spans.js';
import type { CodeRow } from './rows.js';
import type { highlightSyntax } from './syntax.js';
import type { changedWords, Range } from './words.js';

const TAB_WIDTH = 4;
/** More than can be shown of one line. */
const MAX_LENGTH = 4000;
/** Characters that take no room, and could hide or reorder code. The joiner is part of many emoji. */
const invisible = /(?!\u200d)\p{Cf}/gu;

export const changeColours = { added: SUCCESS, removed: ERROR };

function visible(text: string): string {
  const [first = '', ...rest] = text
    .slice(0, MAX_LENGTH)
    .replace(invisible, (one) => `<U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`)
    .split('\t');
  return printable(
    rest.reduce((line, next) => line + ' '.repeat(TAB_WIDTH - (line.length % TAB_WIDTH)) + next, first),
  );
}

let loading: Promise<void> | undefined;
let highlighters: { syntax: typeof highlightSyntax; words: typeof changedWords } | undefined;

/** The first frame does not need the highlighters. Until they have loaded, code is drawn without them. */
export const loadHighlighters = (): Promise<void> =>
  (loading ??= Promise.all([import('./syntax.js'), import('./words.js')]).then(([syntax, words]) => {
    highlighters = { syntax: syntax.highlightSyntax, words: words.changedWords };
  }));

function emphasised(spans: readonly Span[], ranges: readonly Range[], emphasis: Style): Span[] {
  const text = textOfLine(spans);
  return [
    ...ranges.flatMap(([start, end], index) => [
      ...sliceSpans(spans, ranges[index - 1]?.[1] ?? 0, start),
      { text: text.slice(start, end), style: emphasis },
    ]),
    ...sliceSpans(spans, ranges.at(-1)?.[1] ?? 0),
  ];
}

/** Removed lines are red. Added lines are green between their syntax colours, and unchanged lines are faint. */
function styleBlock(block: readonly CodeRow[]): Span[][] {
  const lines = block.map(({ change, text }) => ({ change, text: visible(text) }));
  const kept = lines.filter(({ change }) => change !== 'removed').map(({ text }) => text);
  const syntax = highlighters?.syntax(block[0]?.file.path ?? '', kept).values();
  const words = highlighters?.words(lines);
  return lines.map(({ change, text }, index) => {
    const spans = (change !== 'removed' && syntax?.next().value) || [{ text, style: {} }];
    const base = change ? { color: changeColours[change] } : { dimColor: true };
    const styled = spans.map((one) => ({ ...one, style: { ...base, ...one.style } }));
    return emphasised(styled, words?.[index] ?? [], { ...base, inverse: true });
  });
}

const styled = new WeakMap<readonly CodeRow[], Span[][]>();

export function codeSpans(row: CodeRow): Span[] {
  const { block } = row;
  const lines = styled.get(block) ?? styleBlock(block);
  if (highlighters) styled.set(block, lines);
  return lines[block.indexOf(row)] ?? [];
}

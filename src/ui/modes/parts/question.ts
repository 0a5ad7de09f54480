// What the modes that ask a question have in common.
import { type Area, inside, isFramed } from '../../components/area.js';
import { WARNING } from '../../components/palette.js';
import { bold, dim, fit, type Span, span, type Style, widthOf, clip, wrap } from '../../components/spans.js';
import type { Press } from '../../state/key.js';
import { browsing, type Mode, type State, type Step, step, withNotice } from '../../state/model.js';
import { occursInText, withStray } from '../../state/typing.js';
import type { PanelContent } from '../definition.js';
import { verticalSteps } from './choices.js';

const MAX_LINES_EACH = 1000;
/** The box's frame, the question, the answers and the smallest preview share half the screen with its text. */
const ROWS_AROUND_BOX = 7;

type Paragraph = string | { text: string; style: Style };

/** What a question is about. */
export interface Details {
  title: string;
  paragraphs: Paragraph[];
}

/** They are wrapped, never truncated, because the end of a command may matter. */
const linesOf = (paragraphs: readonly Paragraph[], width: number) =>
  paragraphs
    .map((one) => (typeof one === 'string' ? { text: one, style: undefined } : one))
    .flatMap(({ text, style }) =>
      text.split('\n').flatMap((line) => wrap(line, width, MAX_LINES_EACH, style)),
    );

export function questionPanel(
  title: string,
  paragraphs: Paragraph[],
  scroll: number,
  area: Area,
): PanelContent {
  const room = inside(area);
  const lines = linesOf(paragraphs, room.width);
  const first = Math.min(scroll, Math.max(0, lines.length - room.height));
  const more = lines.length - first > room.height ? '(more below) ' : '';
  return { title: [bold(` ${title} ${more}`)], lines: lines.slice(first) };
}

/** The details in a box for the footer. Undefined if that would leave too little room for the list and the preview. */
function boxOf({ size: { columns, rows } }: State, { title, paragraphs }: Details): Span[][] | undefined {
  const width = columns - 4;
  if (!isFramed({ width: columns, height: rows })) return undefined;
  const lines = linesOf(paragraphs, width);
  if (lines.length > rows / 2 - ROWS_AROUND_BOX) return undefined;
  const border = (text: string) => span(text, { color: WARNING });
  const heading = clip([bold(` ${title} `)], width);
  return [
    [border('╭─'), ...heading, border(`${'─'.repeat(width - widthOf(heading))}─╮`)],
    ...lines.map((line) => [border('│ '), ...fit(line, width), border(' │')]),
    [border(`╰${'─'.repeat(width + 2)}╯`)],
  ];
}

/**
 * The `body` and `footer` of a question. Short details go above its answers, with the list still in view. Longer
 * ones replace the list, and `footerOf` is then given the hint for scrolling them.
 */
export function withDetails<Asking extends { scroll: number }>(
  detailsOf: (state: State, mode: Asking) => Details | undefined,
  footerOf: (state: State, mode: Asking, scrollHint: string) => Span[][],
) {
  return {
    body(state: State, mode: Asking, area: Area): PanelContent[] | undefined {
      const details = detailsOf(state, mode);
      if (!details || boxOf(state, details)) return undefined;
      return [questionPanel(details.title, details.paragraphs, mode.scroll, area)];
    },
    footer(state: State, mode: Asking): Span[][] {
      const details = detailsOf(state, mode);
      const box = details ? boxOf(state, details) : [];
      return [...(box ?? []), ...footerOf(state, mode, box ? '' : ' · j k scroll')];
    },
  };
}

export const answersLine = (answers: string, others: string): Span[] => [
  span(` ${answers} `, { color: WARNING, bold: true }),
  dim(` ${others}`),
];

/** Returns undefined for a key that does not scroll. */
export function scroll(
  state: State,
  mode: Extract<Mode, { scroll: number }>,
  name: string,
): Step | undefined {
  const delta = { j: 1, k: -1, ...verticalSteps }[name];
  return delta ? step({ ...state, mode: { ...mode, scroll: Math.max(0, mode.scroll + delta) } }) : undefined;
}

/** Closes a question. A key that is not an answer may be part of a word, so it counts as stray. */
export function decline(state: State, key: Press, text: string): Step {
  const isStray = occursInText(key) && !['n', 'N', 'enter'].includes(key.name);
  return step(
    withNotice({ ...browsing(state), typing: isStray ? withStray(state.typing, key) : state.typing }, text),
  );
}

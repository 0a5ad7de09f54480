// What the modes that ask a question have in common.
import { type Area, inside } from '../../components/area.js';
import { WARNING } from '../../components/palette.js';
import { bold, dim, type Span, span, wrap } from '../../components/spans.js';
import type { Press } from '../../state/key.js';
import { browsing, type Mode, type State, type Step, step, withNotice } from '../../state/model.js';
import { occursInText, withStray } from '../../state/typing.js';
import type { PanelContent } from '../definition.js';
import { verticalSteps } from './choices.js';

const MAX_LINES_EACH = 1000;

/** It is wrapped, never truncated, because the end of a command may matter. */
export function questionPanel(title: string, paragraphs: string[], scroll: number, area: Area): PanelContent {
  const room = inside(area);
  const lines = paragraphs
    .flatMap((text) => text.split('\n'))
    .flatMap((text) => wrap(text, room.width, MAX_LINES_EACH));
  const first = Math.min(scroll, Math.max(0, lines.length - room.height));
  const more = lines.length - first > room.height ? '(more below) ' : '';
  return { title: [bold(` ${title} ${more}`)], lines: lines.slice(first) };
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

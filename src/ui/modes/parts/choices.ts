// A list to choose from while typing, as in the picker, the palette and the search.
import { type Area, firstShown, inside } from '../../components/area.js';
import { selectionBar } from '../../components/palette.js';
import { bold, fit, type Span, span, wrap } from '../../components/spans.js';
import type { PanelContent } from '../definition.js';

export const verticalSteps: Record<string, number | undefined> = {
  down: 1,
  'ctrl+n': 1,
  up: -1,
  'ctrl+p': -1,
};

/** The nearest index that a list of this length has. */
export const within = (index: number, { length }: readonly unknown[]) =>
  Math.max(0, Math.min(index, length - 1));

interface Choices<T> {
  title: string;
  items: readonly T[];
  chosen: number;
  /** Called only for the items on screen. */
  line(item: T, width: number): Span[];
  /** Shown when there are no items. */
  empty?: string;
}

export function choicesPanel<T>(
  { title, items, chosen, line, empty = '' }: Choices<T>,
  area: Area,
): PanelContent {
  const { width, height } = inside(area);
  const cursor = within(chosen, items);
  const first = firstShown(items.length, cursor, height);
  const lines = items.slice(first, first + height).map((item, offset) => {
    const spans = line(item, width - 2);
    if (first + offset !== cursor) return [span('  '), ...spans];
    // A match of the search keeps its own highlight.
    return fit([span('❯ '), ...spans], width).map((one) =>
      one.style.inverse ? one : { ...one, style: selectionBar },
    );
  });
  return {
    title: [bold(` ${title} `)],
    lines: items.length > 0 ? lines : wrap(empty, width, height),
    note: items.length > height ? ` ${cursor + 1} of ${items.length} ` : '',
    scrolled: first,
  };
}

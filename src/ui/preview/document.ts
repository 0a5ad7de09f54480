// A tab that is read from the top, unlike a terminal's screen.
import { dim, type Span, textOfLines, wrap } from '../components/spans.js';
import { ERROR } from '../components/palette.js';
import type { Loaded } from '../state/display.js';
import { step } from '../state/model.js';
import type { PreviewTab, TabContext } from './definition.js';

type Lines = readonly (readonly Span[])[];

interface Document extends Pick<PreviewTab, 'title' | 'appliesTo' | 'queries'> {
  /** All of its lines. Called for every frame, so cache what is costly. */
  lines(context: TabContext): Lines;
  summary?(context: TabContext): string | undefined;
  /** The default is the text of all its lines. */
  copy?(context: TabContext): string;
}

/** What to show in place of a query's result while it is loading, or if it failed. */
export function placeholderFor(result: Loaded | undefined, { width, height }: TabContext): Lines {
  return result?.error ? wrap(result.error, width, height, { color: ERROR }) : [[dim('Loading…')]];
}

export function documentTab({ lines, summary, copy, ...tab }: Document): PreviewTab {
  function scrolled(context: TabContext, linesDown = 0) {
    const all = lines(context);
    const key = `${tab.title} ${context.row.key}`;
    const { scroll } = context.state.display;
    const clamp = (top: number) => Math.max(0, Math.min(top, all.length - context.height));
    return { all, key, top: clamp(clamp(scroll?.key === key ? scroll.top : 0) + linesDown) };
  }
  return {
    ...tab,
    draw(context) {
      const { all, top } = scrolled(context);
      const shown = all.slice(top, top + context.height);
      const position =
        shown.length < all.length ? `${top + 1}-${top + shown.length} of ${all.length}` : undefined;
      return { lines: shown, summary: summary?.(context), position };
    },
    scroll(context, linesUp) {
      const { state } = context;
      const { key, top } = scrolled(context, -linesUp);
      return step({ ...state, display: { ...state.display, scroll: { key, top } } });
    },
    copy: copy ?? ((context) => textOfLines(lines(context))),
  };
}

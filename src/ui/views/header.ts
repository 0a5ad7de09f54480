import { clip, fit, type Span, widthOf } from '../components/spans.js';
import type { State } from '../state/model.js';
import { headerParts } from '../state/tabs.js';

/** The counts never take the last of the room from the current view's name. */
const MIN_TABS_WIDTH = 9;

export function headerLine(state: State): Span[] {
  const { left, right } = headerParts(state);
  const { columns } = state.size;
  const tabs = left.map((segment) => segment.span);
  return clip([...fit(tabs, Math.max(MIN_TABS_WIDTH, columns - widthOf(right))), ...right], columns);
}

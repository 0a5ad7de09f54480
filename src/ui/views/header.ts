import { clip, fit, type Span, span } from '../components/spans.js';
import type { State } from '../state/model.js';
import { headerCounts, tabSegments, widthForTabs } from '../state/tabs.js';
import { statusMarks } from './marks.js';

export function headerLine(state: State): Span[] {
  const tabs = tabSegments(state).map((segment) => segment.span);
  const counts = headerCounts(state).map(({ name, text }) =>
    span(text, statusMarks[name === 'failed' ? 'error' : name].style),
  );
  return clip([...fit(tabs, Math.max(9, widthForTabs(state))), ...counts], state.size.columns);
}

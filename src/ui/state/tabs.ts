// The contents of the header, used both to draw it and to find the tab under the mouse.
import { countLabels, countsOf } from '../../core/format/attention.js';
import { WARNING } from '../components/palette.js';
import { bold, type Span, span, widthOf } from '../components/spans.js';
import { memoised } from './memoised.js';
import { type State, type View, viewNames } from './model.js';
import { views } from './view-table.js';

/** From this screen width, each count is followed by its name. */
const NAMED_COUNTS_COLUMNS = 110;

/** The status counts at the right of the header. */
export const headerCounts = memoised(['workspaces', 'approvals', 'size'], ({ workspaces, approvals, size }) =>
  countLabels(countsOf(workspaces ?? [], approvals)).map(([name, label]) => ({
    name,
    text: `${label}${size.columns >= NAMED_COUNTS_COLUMNS ? ` ${name}` : ''}  `,
  })),
);

export const widthForTabs = (state: State) =>
  state.size.columns - widthOf(headerCounts(state).map(({ text }) => span(text)));

function tab(state: State, view: View): Span {
  const count = views[view].count?.(state);
  const label = ` ${[state.keymap[view][0], views[view].title, count && `(${count})`].filter(Boolean).join(' ')} `;
  return span(label, view === state.view ? { inverse: true, bold: true } : undefined);
}

/** The left side of the header. If the tabs do not all fit, only the current one is shown. */
export function tabSegments(state: State): { span: Span; view?: View }[] {
  if (state.popup) return [{ span: bold(' leasemux') }];
  const filter = {
    span: span(state.filter && state.mode.kind !== 'filter' ? `  /${state.filter}` : '', { color: WARNING }),
  };
  const tabs = viewNames.flatMap((view) => [{ span: tab(state, view), view }, { span: span(' ') }]);
  const all = [{ span: bold(' leasemux  ') }, ...tabs, filter];
  return widthOf(all.map((segment) => segment.span)) <= widthForTabs(state)
    ? all
    : [{ span: bold('leasemux ') }, { span: tab(state, state.view) }, filter];
}

export function tabAt(state: State, column: number): View | undefined {
  let end = 0;
  return tabSegments(state).find((segment) => column < (end += widthOf([segment.span])))?.view;
}

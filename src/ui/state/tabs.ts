// The contents of the header, used both to draw it and to find the tab under the mouse.
import { countLabels, countsOf } from '../../core/format/attention.js';
import { selectionBar as chosen, WARNING } from '../components/palette.js';
import { bold, segmentAt, type Span, span, widthOf } from '../components/spans.js';
import { statusMarks } from '../lists/marks.js';
import { memoised } from './memoised.js';
import { type State, type View, viewNames } from './model.js';
import { views } from './view-table.js';

/** The status counts at the right of the header. */
const counts = memoised(['workspaces', 'approvals'], ({ workspaces, approvals }) =>
  countLabels(countsOf(workspaces ?? [], approvals)),
);

function countSpans(state: State, isNamed: boolean): Span[] {
  return counts(state).map(([name, label]) =>
    span(` ${label}${isNamed ? ` ${name}` : ''} `, statusMarks[name === 'failed' ? 'error' : name].style),
  );
}

type Segment = { span: Span; view?: View };

function tab(state: State, view: View, isNamed = true): Segment[] {
  const count = views[view].count?.(state);
  const isChosen = view === state.view;
  const key = state.keymap[view][0];
  return [
    span(key ? ` ${key}` : '', isChosen ? chosen : { dimColor: true }),
    span(isNamed || isChosen || !key ? ` ${views[view].title}` : '', isChosen ? chosen : undefined),
    span(count ? ` (${count})` : '', isChosen ? chosen : { color: WARNING, bold: true }),
    span(' ', isChosen ? chosen : undefined),
  ].map((one) => ({ span: one, view }));
}

/** The left and right of the header, in the fullest form that fits. */
export function headerParts(state: State): { left: Segment[]; right: Span[] } {
  const brand = { span: bold(' leasemux  ') };
  const filter = {
    span: span(state.filter && state.mode.kind !== 'filter' ? `  /${state.filter}` : '', { color: WARNING }),
  };
  const tabs = (isNamed: boolean) =>
    state.popup ? [] : viewNames.flatMap((view) => tab(state, view, isNamed));
  const [named, numbers] = [countSpans(state, true), countSpans(state, false)];
  const all = [...tabs(true), filter];
  const forms = [
    { left: [brand, ...all], right: named },
    { left: [brand, ...all], right: numbers },
    { left: all, right: numbers },
    { left: [...tabs(false), filter], right: numbers },
  ];
  const fitting = forms.find(
    ({ left, right }) => widthOf([...left.map((segment) => segment.span), ...right]) <= state.size.columns,
  );
  return fitting ?? { left: [...tab(state, state.view), filter], right: numbers };
}

export const tabAt = (state: State, column: number) => segmentAt(headerParts(state).left, column)?.view;

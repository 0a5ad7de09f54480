import { countLabels, countsOf } from '../../core/attention.js';
import { bold, clip, dim, fit, type Span, span, widthOf } from '../components/spans.js';
import { memoised } from '../state/memoised.js';
import { type State, views } from '../state/model.js';
import { needCount } from '../state/rows.js';
import { statusMarks } from './marks.js';

const countSpans = memoised(['workspaces'], ({ workspaces }) =>
  countLabels(countsOf(workspaces ?? [])).map(([name, label]) =>
    span(`${label}  `, statusMarks[name === 'failed' ? 'error' : name].style),
  ),
);

export function headerLine(state: State): Span[] {
  const needs = needCount(state);
  const tab = (view: State['view'], index: number) => {
    const label = ` ${index + 1} ${view.charAt(0).toUpperCase()}${view.slice(1)}${view === 'inbox' && needs > 0 ? ` (${needs})` : ''} `;
    return view === state.view ? span(label, { inverse: true, bold: true }) : dim(label);
  };
  const filter =
    state.filter && state.mode.kind !== 'filter' ? [span(`  /${state.filter}`, { color: 'yellow' })] : [];
  const whole = [
    bold(' leasemux  '),
    ...views.flatMap((view, index) => [tab(view, index), span(' ')]),
    ...filter,
  ];
  const brief = [bold('leasemux '), tab(state.view, views.indexOf(state.view)), ...filter];
  const counts = countSpans(state);
  const room = state.size.columns - widthOf(counts);
  return clip(
    [...fit(widthOf(whole) <= room ? whole : brief, Math.max(9, room)), ...counts],
    state.size.columns,
  );
}

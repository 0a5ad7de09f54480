import { bold, clip, dim, type Span, span, widthOf } from '../components/spans.js';
import { type State, views } from '../state/model.js';
import { rowsOf } from '../state/rows.js';

export function headerLine(state: State): Span[] {
  const needs = rowsOf({ ...state, filter: '' }, 'inbox').length;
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
  return clip(widthOf(whole) <= state.size.columns ? whole : brief, state.size.columns);
}

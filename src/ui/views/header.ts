import { countLabels, countsOf } from '../../core/format/attention.js';
import { WARNING } from '../components/palette.js';
import { bold, clip, fit, type Span, span, widthOf } from '../components/spans.js';
import { memoised } from '../state/memoised.js';
import { type State, type View, viewNames } from '../state/model.js';
import { views } from './catalogue.js';
import { statusMarks } from './marks.js';

const WORDY_COLUMNS = 110;

const countSpans = memoised(['workspaces', 'approvals', 'size'], ({ workspaces, approvals, size }) =>
  countLabels(countsOf(workspaces ?? [], approvals)).map(([name, label]) =>
    span(
      `${label}${size.columns >= WORDY_COLUMNS ? ` ${name}` : ''}  `,
      statusMarks[name === 'failed' ? 'error' : name].style,
    ),
  ),
);

function tab(state: State, view: View): Span {
  const count = views[view].count?.(state);
  const label = ` ${[state.keymap[view][0], views[view].title, count && `(${count})`].filter(Boolean).join(' ')} `;
  return span(label, view === state.view ? { inverse: true, bold: true } : undefined);
}

/** The left of the header. Where not all tabs fit, only the current one shows. */
function pieces(state: State, room: number): { span: Span; view?: View }[] {
  if (state.popup) return [{ span: bold(' leasemux') }];
  const filter = {
    span: span(state.filter && state.mode.kind !== 'filter' ? `  /${state.filter}` : '', { color: WARNING }),
  };
  const tabs = viewNames.flatMap((view) => [{ span: tab(state, view), view }, { span: span(' ') }]);
  const whole = [{ span: bold(' leasemux  ') }, ...tabs, filter];
  return widthOf(whole.map((piece) => piece.span)) <= room
    ? whole
    : [{ span: bold('leasemux ') }, { span: tab(state, state.view) }, filter];
}

const roomForTabs = (state: State) => state.size.columns - widthOf(countSpans(state));

export function tabAt(state: State, column: number): View | undefined {
  let end = 0;
  return pieces(state, roomForTabs(state)).find((piece) => column < (end += widthOf([piece.span])))?.view;
}

export function headerLine(state: State): Span[] {
  const room = roomForTabs(state);
  const left = pieces(state, room).map((piece) => piece.span);
  return clip([...fit(left, Math.max(9, room)), ...countSpans(state)], state.size.columns);
}

import { clockTime, eventDetail, leaseLabel } from '../../core/format/labels.js';
import type { JournalEvent } from '../../core/types.js';
import { type Area, inside } from '../components/area.js';
import { Panel } from '../components/Panel.js';
import { bold, dim, span } from '../components/spans.js';
import type { State } from '../state/model.js';
import { shownTerminal } from '../state/rows.js';
import { outcomeSpan } from './marks.js';

/** The selected terminal's lease, and its recent history. */
export function LeasePanel({ state, ...area }: { state: State } & Area) {
  const terminal = shownTerminal(state)?.terminal;
  const summary = terminal?.lease
    ? span(leaseLabel(terminal.lease, state.now))
    : dim(terminal ? 'Free: anyone can type into it.' : '');
  const events = state.events
    .filter((event) => event.terminal === terminal?.address)
    .reverse()
    .slice(0, Math.max(0, inside(area).height - 1));
  const padded = (event: JournalEvent, field: 'actor' | 'action') =>
    event[field].padEnd(Math.max(...events.map((one) => one[field].length)) + 2);
  const history = events.map((event) => [
    dim(`${clockTime(event.time)}  `),
    span(padded(event, 'actor') + padded(event, 'action')),
    outcomeSpan(event),
    dim(`  ${eventDetail(event)}`),
  ]);
  return <Panel {...area} title={[bold(' Lease ')]} lines={[[summary], ...history]} />;
}

// Cells that several views share.
import { stateLabel } from '../../core/format/labels.js';
import type { Lease, Terminal } from '../../core/types.js';
import { dim, type Span, span } from '../components/spans.js';
import { errorOfHost } from '../state/hosts.js';
import type { Row } from '../state/listings.js';
import type { State, TerminalSubject } from '../state/model.js';
import { markOf } from './marks.js';

/** Wide enough for `working 59s`, so that the columns do not move as time passes. */
export const STATE_WIDTH = 11;

export const ofTerminal = (cell: (terminal: Terminal) => Span[]) => (row: Row) =>
  row.kind === 'terminal' ? cell(row.terminal) : [];

export const ofLease = (cell: (lease: Lease) => Span) =>
  ofTerminal(({ lease }) => (lease ? [cell(lease)] : []));

export const symbolOf = (terminal: Terminal) => span(`${markOf(terminal).symbol} `, markOf(terminal).style);

export function stateCell({ workspace, terminal }: TerminalSubject, state: State): Span[] {
  if (errorOfHost(state, workspace.host)) return [dim(`was ${terminal.status}`)];
  return [span(stateLabel(terminal, state.now), markOf(terminal).style)];
}

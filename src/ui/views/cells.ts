// What the views' columns show for a row.
import { stateLabel, workspaceLabel } from '../../core/format/labels.js';
import { shortened } from '../../core/format/shortened.js';
import { plural } from '../../core/format/text.js';
import type { JournalEvent, Lease, Terminal } from '../../core/types.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { bold, dim, type Span, span } from '../components/spans.js';
import { errorOfHost, onHost } from '../state/hosts.js';
import type { Row } from '../state/listings.js';
import type { State } from '../state/model.js';
import { markOf, statusMarks } from './marks.js';

export const ofTerminal = (cell: (terminal: Terminal) => Span[]) => (row: Row) =>
  row.kind === 'terminal' ? cell(row.terminal) : [];
export const ofLease = (cell: (lease: Lease) => Span) =>
  ofTerminal(({ lease }) => (lease ? [cell(lease)] : []));
export const ofEvent = (cell: (event: JournalEvent) => Span) => (row: Row) =>
  row.kind === 'event' ? [cell(row.event)] : [];

const symbolOf = (terminal: Terminal) => span(`${markOf(terminal).symbol} `, markOf(terminal).style);

export function treeName(row: Row, { marked, changes }: State): Span[] {
  if (row.kind === 'host') return [span(`@ ${row.host}`, { color: ACCENT, bold: true })];
  if (row.kind === 'workspace') {
    const { name, root, running, git } = row.workspace;
    const count = changes.get(row.key);
    return [
      span(row.folded || !running ? '▸ ' : '▾ '),
      dim(git && git.repository !== root ? '↳ ' : ''),
      bold(name),
      span(count ? ` ±${count}` : '', { color: WARNING }),
      dim(git ? `  ${git.branch}` : ''),
    ];
  }
  const depth = (row.kind === 'terminal' && row.depth) || 0;
  return ofTerminal((terminal) => {
    const isNamed = !terminal.paneId || !terminal.address.endsWith(terminal.paneId);
    return [
      span(marked.has(row.key) ? '* ' : '  ', { color: WARNING }),
      span('  '.repeat(depth)),
      symbolOf(terminal),
      span(terminal.name),
      dim(terminal.lead && depth === 0 ? ` for ${terminal.lead}` : ''),
      dim(terminal.headless ? ' headless' : isNamed ? '' : ` ${terminal.paneId}`),
    ];
  })(row);
}

export function treeState(row: Row, state: State): Span[] {
  const { now } = state;
  if (row.kind === 'host') return [span(errorOfHost(state, row.host)?.label ?? '', { color: 'red' })];
  if (row.kind === 'terminal' && errorOfHost(state, row.workspace.host))
    return [dim(`was ${row.terminal.status}`)];
  if (row.kind !== 'workspace')
    return ofTerminal((terminal) => [span(stateLabel(terminal, now), markOf(terminal).style)])(row);
  return [
    dim(
      workspaceLabel(row.workspace) || (row.folded ? plural(row.workspace.terminals.length, 'terminal') : ''),
    ),
  ];
}

export function inboxSubject(row: Row): Span[] {
  if (row.kind === 'approval') return [span('? ', statusMarks.blocked.style), span(row.approval.terminal)];
  if (row.kind === 'undelivered')
    return [span('✗ ', statusMarks.error.style), span(onHost(row.prompt.host, row.prompt.terminal))];
  return ofTerminal((terminal) => [symbolOf(terminal), span(terminal.address)])(row);
}

/** More than any screen is wide. An undelivered prompt can be far too long to measure on every frame. */
const REASON_CHARACTERS = 2000;

export const inboxReason = (row: Row): Span[] =>
  'reason' in row ? [span(shortened(row.reason ?? '', REASON_CHARACTERS))] : [];

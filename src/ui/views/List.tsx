import {
  approvalLabel,
  clockTime,
  eventDetail,
  stateLabel,
  timeLeft,
  waiters,
  workspaceLabel,
} from '../../core/labels.js';
import type { JournalEvent, Lease, Terminal } from '../../core/shapes.js';
import { abbreviateHome } from '../../core/system/environment.js';
import { plural } from '../../core/text.js';
import type { Area } from '../components/Panel.js';
import { bold, dim, type Span, span } from '../components/spans.js';
import { type Column, Table } from '../components/Table.js';
import { troubleOf } from '../state/hosts.js';
import type { State, View } from '../state/model.js';
import { cursorIndex, type Row, rowsOf } from '../state/rows.js';
import { markOf, outcomeSpan, statusMarks, writerSpan } from './marks.js';

const ofTerminal = (cell: (terminal: Terminal) => Span[]) => (row: Row) =>
  row.kind === 'terminal' ? cell(row.terminal) : [];
const ofLease = (cell: (lease: Lease) => Span) => ofTerminal(({ lease }) => (lease ? [cell(lease)] : []));
const ofEvent = (cell: (event: JournalEvent) => Span) => (row: Row) =>
  row.kind === 'event' ? [cell(row.event)] : [];

const symbolOf = (terminal: Terminal) => span(`${markOf(terminal).symbol} `, markOf(terminal).style);

function treeName(row: Row, { marked, changes }: State): Span[] {
  if (row.kind === 'host') return [span(`@ ${row.host}`, { color: 'cyan', bold: true })];
  if (row.kind === 'workspace') {
    const { name, root, running, git } = row.workspace;
    const count = changes.get(row.key);
    return [
      span(row.folded || !running ? '▸ ' : '▾ '),
      dim(git && git.repository !== root ? '↳ ' : ''),
      bold(name),
      span(count ? ` ±${count}` : '', { color: 'yellow' }),
      dim(git ? `  ${git.branch}` : ''),
    ];
  }
  return ofTerminal((terminal) => {
    const isNamed = !terminal.paneId || !terminal.address.endsWith(terminal.paneId);
    return [
      span(marked.has(row.key) ? '* ' : '  ', { color: 'yellow' }),
      symbolOf(terminal),
      span(terminal.name),
      dim(terminal.headless ? ' headless' : isNamed ? '' : ` ${terminal.paneId}`),
    ];
  })(row);
}

function treeState(row: Row, state: State): Span[] {
  const { now } = state;
  if (row.kind === 'host') return [span(troubleOf(state, row.host)?.word ?? '', { color: 'red' })];
  if (row.kind === 'terminal' && troubleOf(state, row.workspace.host))
    return [dim(`was ${row.terminal.status}`)];
  if (row.kind !== 'workspace')
    return ofTerminal((terminal) => [span(stateLabel(terminal, now), markOf(terminal).style)])(row);
  return [
    dim(
      workspaceLabel(row.workspace) || (row.folded ? plural(row.workspace.terminals.length, 'terminal') : ''),
    ),
  ];
}

const columnsOf: Record<View, (state: State) => Column<Row>[]> = {
  terminals: (state) => [
    { title: 'Name', cell: (row) => treeName(row, state) },
    { title: 'State', width: 13, cell: (row) => treeState(row, state) },
    { title: 'Writer', width: 13, cell: ofLease(writerSpan) },
  ],
  leases: ({ now }) => [
    { title: 'Terminal', cell: ofTerminal(({ address }) => [span(address)]) },
    { title: 'Holder', width: 14, cell: ofLease(writerSpan) },
    { title: 'Kind', width: 7, cell: ofLease(({ kind }) => span(kind)) },
    { title: 'State', width: 13, cell: ofLease(({ state }) => span(state)) },
    { title: 'Fence', width: 8, cell: ofLease(({ fence }) => span(String(fence))) },
    { title: 'Left', width: 7, cell: ofLease((lease) => span(timeLeft(lease, now))) },
    { title: 'Pid', width: 8, cell: ofLease(({ pid }) => span(String(pid ?? ''))) },
    { title: 'Waiting', width: 18, cell: ofLease((lease) => span(waiters(lease).join(', '))) },
  ],
  inbox: () => [
    {
      title: 'Terminal',
      width: 26,
      cell: (row) =>
        row.kind === 'approval'
          ? [span('? ', statusMarks.blocked.style), span(row.approval.terminal)]
          : ofTerminal((terminal) => [symbolOf(terminal), span(terminal.address)])(row),
    },
    {
      title: 'Why',
      cell: (row) => [
        span(
          row.kind === 'approval'
            ? approvalLabel(row.approval)
            : row.kind === 'terminal'
              ? (row.reason ?? '')
              : '',
        ),
      ],
    },
  ],
  log: ({ size }) => [
    { title: 'Time', width: 9, cell: ofEvent(({ time }) => dim(clockTime(time))) },
    { title: 'Actor', width: 14, cell: ofEvent(({ actor }) => span(actor)) },
    { title: 'Action', width: 11, cell: ofEvent(({ action }) => span(action)) },
    { title: 'Terminal', cell: ofEvent(({ terminal }) => span(terminal ?? '')) },
    { title: 'Outcome', width: 19, cell: ofEvent(outcomeSpan) },
    {
      title: 'Detail',
      width: Math.max(20, size.columns - 85),
      cell: ofEvent((event) => dim(eventDetail(event))),
    },
  ],
};

function emptyText({ view, workspaces, filter, cwd, home }: State): string {
  if (!workspaces) return 'Asking tmux…';
  if (filter) return 'Nothing matches the filter. Press esc to clear it.';
  return {
    terminals: `No workspaces yet. Press enter to open ${abbreviateHome(cwd, home)}, or o for another directory.`,
    leases: 'No terminal is leased, so each takes input from anyone.',
    inbox: 'Nothing needs you.',
    log: 'The journal is empty.',
  }[view];
}

export function List({ state, ...area }: { state: State } & Area) {
  const rows = rowsOf(state);
  return (
    <Table
      {...area}
      columns={columnsOf[state.view](state)}
      items={rows}
      cursor={cursorIndex(state, rows)}
      empty={emptyText(state)}
    />
  );
}

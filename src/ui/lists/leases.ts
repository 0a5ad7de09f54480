// The Leases view: every terminal that somebody holds.
import { timeLeft, waiters } from '../../core/format/labels.js';
import type { Lease } from '../../core/types.js';
import type { Column } from '../components/columns.js';
import { dim, type Span, span } from '../components/spans.js';
import { leaseTab } from '../preview/lease.js';
import { screenTab } from '../preview/screen.js';
import { flatRows, type Row } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import { ofLease, ofTerminal, symbolOf } from './cells.js';
import type { ViewDefinition } from './definition.js';
import { writerSpan } from './marks.js';

const column = (title: string, cell: (lease: Lease) => Span): Column<Row> => ({
  title,
  width: 'content',
  maxWidth: 32,
  cell: ofLease(cell),
});

export const leasesView: ViewDefinition = {
  title: 'Leases',
  rows: memoised(['workspaces', 'filter'], (state) => flatRows(state, ({ lease }) => lease && '')),
  columns: ({ now }) => [
    {
      title: 'Terminal',
      width: 'content',
      maxWidth: 40,
      cell: ofTerminal((terminal) => [symbolOf(terminal), span(terminal.address)]),
    },
    column('Holder', writerSpan),
    column('Kind', ({ kind }) => span(kind)),
    column('State', ({ state }) => span(state)),
    column('Fence', ({ fence }) => dim(String(fence))),
    { ...column('Left', (lease) => span(timeLeft(lease, now))), minWidth: 6 },
    column('Waiting', (lease) => span(waiters(lease).join(', '))),
    column('Pid', ({ pid }) => dim(String(pid ?? ''))),
  ],
  empty: () => 'No terminal is leased, so anyone can type into them.',
  tabs: [leaseTab, screenTab],
  footer: ['attach', 'send', 'take', 'handoff', 'kill', 'watch', 'filter', 'quit'],
};

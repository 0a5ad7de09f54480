// The Log view: this machine's journal.
import { clockTime, eventDetail } from '../../core/format/labels.js';
import type { JournalEvent } from '../../core/types.js';
import type { Column } from '../components/columns.js';
import { dim, type Span, span } from '../components/spans.js';
import { type EventRow, eventRows } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import type { ViewDefinition } from './definition.js';
import { actorSpan, outcomeSpan } from './marks.js';

const column = (title: string, cell: (event: JournalEvent) => Span): Column<EventRow> => ({
  title,
  width: 'content',
  maxWidth: 40,
  cell: ({ event }) => [cell(event)],
});

export const logView: ViewDefinition<EventRow> = {
  title: 'Log',
  rows: memoised(['events', 'filter'], eventRows),
  columns: () => [
    column('Time', ({ time }) => dim(clockTime(time))),
    column('Actor', actorSpan),
    column('Action', ({ action }) => span(action)),
    column('Terminal', ({ terminal }) => span(terminal ?? '')),
    column('Outcome', outcomeSpan),
    { title: 'Detail', cell: ({ event }) => [dim(eventDetail(event))] },
  ],
  empty: () => 'The journal is empty.',
  tabs: [],
  follows: true,
  footer: ['filter', 'last', 'quit'],
};

// The Inbox view: what needs the user.
import { attentionFor } from '../../core/format/attention.js';
import { shortened } from '../../core/format/shortened.js';
import { type Span, span } from '../components/spans.js';
import { terminalTabs } from '../preview/tab-table.js';
import { onHost } from '../state/hosts.js';
import { inboxRows, inboxSize, type Row } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import { ofTerminal, STATE_WIDTH, stateCell, symbolOf } from './cells.js';
import type { ViewDefinition } from './definition.js';
import { statusMarks } from './marks.js';

const { blocked, error } = statusMarks;

function subjectOf(row: Row): Span[] {
  if (row.kind === 'approval') return [span('? ', blocked.style), span(row.approval.terminal)];
  if (row.kind === 'undelivered')
    return [span('✗ ', error.style), span(onHost(row.prompt.host, row.prompt.terminal))];
  return ofTerminal((terminal) => [symbolOf(terminal), span(terminal.address)])(row);
}

function reasonOf(row: Row, width: number): Span[] {
  // The State column already has a failed command's status.
  const hasFailed = row.kind === 'terminal' && attentionFor(row.terminal)?.kind === 'command_failed';
  const reason = (hasFailed && row.terminal.failure?.line) || ('reason' in row && row.reason);
  // An undelivered prompt can be far too long to measure on every frame.
  return reason ? [span(shortened(reason, 2 * width + 1))] : [];
}

export const inboxView: ViewDefinition = {
  title: 'Inbox',
  count: inboxSize,
  rows: memoised(['workspaces', 'filter', 'approvals', 'undelivered'], inboxRows),
  columns: (state) => [
    { title: 'Terminal', width: 'content', maxWidth: 40, cell: subjectOf },
    {
      title: 'State',
      width: 'content',
      minWidth: STATE_WIDTH,
      cell: (row) =>
        row.kind === 'terminal'
          ? stateCell(row, state)
          : [span(row.kind, (row.kind === 'approval' ? blocked : error).style)],
    },
    { title: 'Why', cell: reasonOf },
  ],
  empty: () => 'Nothing needs you.',
  tabs: terminalTabs,
  footer: ['attach', 'send', 'answer', 'dismiss', 'take', 'kill', 'next', 'watch', 'filter', 'quit'],
};

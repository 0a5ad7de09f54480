// Everything about a view but its key. To add one, give it a row in `viewKeys` and an entry here.
import type { ActionName } from '../../core/config/key-table.js';
import { approvalLabel, clockTime, eventDetail, timeLeft, waiters } from '../../core/format/labels.js';
import { abbreviateHome } from '../../core/system/environment.js';
import { dim, span } from '../components/spans.js';
import type { Column } from '../components/Table.js';
import { keyFor } from '../state/keys.js';
import { eventRows, flatRows, inboxRows, inboxSize, type Row, treeRows } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import type { State, View } from '../state/model.js';
import { ofEvent, ofLease, ofTerminal, symbolOf, treeName, treeState } from './cells.js';
import { outcomeSpan, statusMarks, writerSpan } from './marks.js';

interface ViewDefinition {
  title: string;
  /** Shown in its tab, unless it is zero. */
  count?(state: State): number;
  /** Memoised, because every key asks for the rows many times and few keys change them. */
  rows(state: State): readonly Row[];
  columns(state: State): Column<Row>[];
  /** Shown in place of no rows. */
  empty(state: State): string;
  /** The panel below the list. */
  detail?: 'preview' | 'lease';
  /** On a wide screen, the preview and the lease go beside the list. */
  beside?: true;
  /** On its last row, the cursor moves on to each new one. */
  follows?: true;
  /** The last go first when the footer is too narrow. Help is always there. */
  footer: ActionName[];
}

export const views: Record<View, ViewDefinition> = {
  terminals: {
    title: 'Terminals',
    rows: memoised(['workspaces', 'filter', 'folded', 'hosts'], treeRows),
    columns: (state) => [
      { title: 'Name', cell: (row) => treeName(row, state) },
      { title: 'State', width: 13, cell: (row) => treeState(row, state) },
      { title: 'Writer', width: 13, cell: ofLease(writerSpan) },
    ],
    empty: (state) =>
      state.popup
        ? 'No workspaces yet. Open one with: lmx open DIR'
        : `No workspaces yet. Press ${keyFor(state, 'attach')} to open ${abbreviateHome(state.cwd, state.home)}, or ${keyFor(state, 'open')} for another directory.`,
    detail: 'preview',
    beside: true,
    footer: [
      'attach',
      'open',
      'send',
      'take',
      'kill',
      'next',
      'launch',
      'watch',
      'filter',
      'quit',
      'enlarge',
      'scrollUp',
      'copy',
    ],
  },
  leases: {
    title: 'Leases',
    rows: memoised(['workspaces', 'filter'], (state) => flatRows(state, ({ lease }) => lease && '')),
    columns: ({ now, size }) => [
      { title: 'Terminal', maxWidth: 40, cell: ofTerminal(({ address }) => [span(address)]) },
      { title: 'Holder', width: size.columns < 100 ? 12 : 20, cell: ofLease(writerSpan) },
      { title: 'Kind', width: 7, cell: ofLease(({ kind }) => span(kind)) },
      { title: 'State', width: 13, cell: ofLease(({ state }) => span(state)) },
      { title: 'Fence', width: 8, cell: ofLease(({ fence }) => span(String(fence))) },
      { title: 'Left', width: 7, cell: ofLease((lease) => span(timeLeft(lease, now))) },
      {
        title: 'Waiting',
        width: size.columns < 100 ? 12 : 20,
        cell: ofLease((lease) => span(waiters(lease).join(', '))),
      },
      { title: 'Pid', width: 8, cell: ofLease(({ pid }) => span(String(pid ?? ''))) },
    ],
    empty: () => 'No terminal is leased, so each takes input from anyone.',
    detail: 'lease',
    footer: ['attach', 'send', 'take', 'handoff', 'kill', 'watch', 'filter', 'quit'],
  },
  inbox: {
    title: 'Inbox',
    count: inboxSize,
    rows: memoised(['workspaces', 'filter', 'approvals'], inboxRows),
    columns: () => [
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
    empty: () => 'Nothing needs you.',
    detail: 'preview',
    footer: ['attach', 'send', 'answer', 'take', 'kill', 'next', 'watch', 'filter', 'quit'],
  },
  log: {
    title: 'Log',
    rows: memoised(['events', 'filter'], eventRows),
    columns: ({ size }) => [
      { title: 'Time', width: 9, cell: ofEvent(({ time }) => dim(clockTime(time))) },
      { title: 'Actor', width: 14, cell: ofEvent(({ actor }) => span(actor)) },
      { title: 'Action', width: 11, cell: ofEvent(({ action }) => span(action)) },
      { title: 'Terminal', maxWidth: 40, cell: ofEvent(({ terminal }) => span(terminal ?? '')) },
      { title: 'Outcome', width: 19, cell: ofEvent(outcomeSpan) },
      {
        title: 'Detail',
        width: Math.max(20, size.columns - 85),
        cell: ofEvent((event) => dim(eventDetail(event))),
      },
    ],
    empty: () => 'The journal is empty.',
    follows: true,
    footer: ['filter', 'last', 'quit'],
  },
};

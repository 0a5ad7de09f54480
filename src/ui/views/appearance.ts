// How each view is drawn. Its rows and panels are defined in state/view-table.ts.
import type { ActionName } from '../../core/config/key-table.js';
import { clockTime, eventDetail, timeLeft, waiters } from '../../core/format/labels.js';
import { abbreviateHome } from '../../core/system/environment.js';
import { dim, span } from '../components/spans.js';
import type { Column } from '../components/Table.js';
import { keyFor } from '../state/keys.js';
import type { Row } from '../state/listings.js';
import type { State, View } from '../state/model.js';
import { inboxReason, inboxSubject, ofEvent, ofLease, ofTerminal, treeName, treeState } from './cells.js';
import { outcomeSpan, writerSpan } from './marks.js';

interface Appearance {
  columns(state: State): Column<Row>[];
  /** Shown when there are no rows. */
  empty(state: State): string;
  /** When the footer is too narrow, actions are dropped from the end. Help is always shown. */
  footer: ActionName[];
}

export const appearances: Record<View, Appearance> = {
  terminals: {
    columns: (state) => [
      { title: 'Name', cell: (row) => treeName(row, state) },
      { title: 'State', width: 13, cell: (row) => treeState(row, state) },
      { title: 'Writer', width: 13, cell: ofLease(writerSpan) },
    ],
    empty: (state) =>
      state.popup
        ? 'No workspaces yet. Open one with: lmx open DIR'
        : `No workspaces yet. Press ${keyFor(state, 'attach')} to open ${abbreviateHome(state.cwd, state.home)}, or ${keyFor(state, 'open')} for another directory.`,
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
    empty: () => 'No terminal is leased, so anyone can type into them.',
    footer: ['attach', 'send', 'take', 'handoff', 'kill', 'watch', 'filter', 'quit'],
  },
  inbox: {
    columns: () => [
      {
        title: 'Terminal',
        width: 26,
        cell: inboxSubject,
      },
      { title: 'Why', cell: inboxReason },
    ],
    empty: () => 'Nothing needs you.',
    footer: ['attach', 'send', 'answer', 'take', 'kill', 'next', 'watch', 'filter', 'quit'],
  },
  log: {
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
    footer: ['filter', 'last', 'quit'],
  },
};

// What each view lists, and which panels it has. To add a view, give it a row in `viewKeys`, an entry
// here, and its columns in views/appearance.ts.
import { eventRows, flatRows, inboxRows, inboxSize, type Row, treeRows } from './listings.js';
import { memoised } from './memoised.js';
import type { State, View } from './model.js';

interface ViewDefinition {
  title: string;
  /** Shown in its tab, unless it is zero. */
  count?(state: State): number;
  /** Memoised, because each key press reads the rows many times and few keys change them. */
  rows(state: State): readonly Row[];
  /** The panel below the list. */
  detail?: 'preview' | 'lease';
  /** On a wide screen, the preview and the lease panel go beside the list. */
  beside?: true;
  /** When the cursor is on the last row, it follows new rows as they arrive. */
  follows?: true;
}

export const views: Record<View, ViewDefinition> = {
  terminals: {
    title: 'Terminals',
    rows: memoised(['workspaces', 'filter', 'folded', 'hosts'], treeRows),
    detail: 'preview',
    beside: true,
  },
  leases: {
    title: 'Leases',
    rows: memoised(['workspaces', 'filter'], (state) => flatRows(state, ({ lease }) => lease && '')),
    detail: 'lease',
  },
  inbox: {
    title: 'Inbox',
    count: inboxSize,
    rows: memoised(['workspaces', 'filter', 'approvals', 'undelivered'], inboxRows),
    detail: 'preview',
  },
  log: {
    title: 'Log',
    rows: memoised(['events', 'filter'], eventRows),
    follows: true,
  },
};

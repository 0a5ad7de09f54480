// The cursor and the selection.
import type { UndeliveredPrompt } from '../../core/format/inbox.js';
import type { Approval } from '../../core/types.js';
import { onHost } from './hosts.js';
import { keyOf, type Row } from './listings.js';
import { memoised } from './memoised.js';
import type { OnHost, State, Subject, TerminalSubject } from './model.js';
import { popupRows } from './popup-rows.js';
import { views } from './view-table.js';

export function rowsOf(state: State): readonly Row[] {
  return state.popup ? popupRows(state) : views[state.view].rows(state);
}

export function cursorIndex(state: State, rows = rowsOf(state)): number {
  const { key, index } = state.cursors[state.view];
  if (key === null && views[state.view].follows) return Math.max(0, rows.length - 1);
  if (rows[index]?.key === key) return index;
  const found = rows.findIndex((row) => row.key === key);
  return found >= 0 ? found : Math.max(0, Math.min(index, rows.length - 1));
}

export function moveCursor(state: State, to: (index: number, rows: readonly Row[]) => number): State {
  const rows = rowsOf(state);
  const from = cursorIndex(state, rows);
  const index = Math.max(0, Math.min(to(from, rows), rows.length - 1));
  const follows = views[state.view].follows && index >= rows.length - 1;
  const top = index === from ? state.cursors[state.view].top : undefined;
  const cursor = follows ? { key: null, index } : { key: rows[index]?.key ?? null, index, top };
  return { ...state, cursors: { ...state.cursors, [state.view]: cursor } };
}

export const rowAtCursor = (state: State): Row | undefined => rowsOf(state)[cursorIndex(state)];

export function selected(state: State): Subject | undefined {
  const row = rowAtCursor(state);
  if (!row || row.kind === 'event' || row.kind === 'host') return undefined;
  if (row.kind === 'custom') return row.subject;
  if (row.kind === 'approval') return terminalAt(state, row.approval.terminal);
  if (row.kind === 'undelivered') return terminalAt(state, onHost(row.prompt.host, row.prompt.terminal));
  return row.kind === 'terminal'
    ? { workspace: row.workspace, terminal: row.terminal }
    : { workspace: row.workspace };
}

/** The terminal to preview. For a workspace row, this is its active terminal. */
export function shownTerminal(state: State): TerminalSubject | undefined {
  const subject = selected(state);
  const terminal = subject?.terminal ?? subject?.workspace.terminals.find(({ active }) => active);
  return subject && terminal && { ...subject, terminal };
}

/** The terminal to act on. A workspace row has one only if the workspace has exactly one terminal. */
export function targetTerminal(state: State): TerminalSubject | undefined {
  const subject = selected(state);
  return subject?.terminal || subject?.workspace.terminals.length === 1 ? shownTerminal(state) : undefined;
}

export function allTerminals({ workspaces }: Pick<State, 'workspaces'>): TerminalSubject[] {
  return (workspaces ?? []).flatMap((workspace) =>
    workspace.terminals.map((terminal) => ({ workspace, terminal })),
  );
}

export const terminalAt = (state: State, address: string): TerminalSubject | undefined =>
  allTerminals(state).find(({ terminal }) => terminal.address === address);

export const markedTerminals = memoised(['workspaces', 'marked'], (state) =>
  state.marked.size === 0 ? [] : allTerminals(state).filter((subject) => state.marked.has(keyOf(subject))),
);

export function selectedApproval(state: State): OnHost<Approval> | undefined {
  const row = rowAtCursor(state);
  return row?.kind === 'approval' ? row.approval : undefined;
}

export function selectedUndelivered(state: State): OnHost<UndeliveredPrompt> | undefined {
  const row = rowAtCursor(state);
  return row?.kind === 'undelivered' ? row.prompt : undefined;
}

/** The host of the selected row, or undefined for the local machine. */
export function selectedHost(state: State): string | undefined {
  const row = rowAtCursor(state);
  return row?.kind === 'host' || row?.kind === 'custom' ? row.host : selected(state)?.workspace.host;
}

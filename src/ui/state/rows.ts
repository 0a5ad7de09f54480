import fuzzysort from 'fuzzysort';
import { needOf } from '../../core/attention.js';
import type { Approval, JournalEvent, Terminal, Workspace } from '../../core/shapes.js';
import type { OnHost } from './hosts.js';
import { memoised } from './memoised.js';
import type { State, Subject, TerminalSubject, View } from './model.js';

export type Row = { key: string } & (
  | { kind: 'workspace'; workspace: OnHost<Workspace>; folded: boolean }
  | { kind: 'terminal'; workspace: OnHost<Workspace>; terminal: Terminal; reason?: string }
  | { kind: 'event'; event: JournalEvent }
  | { kind: 'approval'; approval: OnHost<Approval> }
  | { kind: 'host'; host: string }
);

export function keyOf({ workspace, terminal }: Subject): string {
  const place = `${workspace.host ?? ''}${workspace.key ?? `${workspace.instance}${workspace.sessionId}`}`;
  return terminal ? `${place}/${workspace.instance}${terminal.paneId ?? terminal.name}` : place;
}

/** Names the very pane that was on screen, whatever has been renamed or restarted since. */
export function aimAt({ workspace, terminal }: Subject): { target: string; instance?: string } {
  const target = !terminal
    ? workspace.name
    : terminal.paneId
      ? `${workspace.name}:${terminal.paneId}`
      : `${workspace.name}:${terminal.name}`;
  return { target, instance: workspace.instance ?? undefined };
}

const matches = (filter: string, text: string) =>
  filter.trim() === '' || fuzzysort.single(filter, text) !== null;

// Each word is matched alone, or a short filter would find its letters scattered over any row.
function terminalMatches(
  filter: string,
  { address, name, command, agent, status, lease }: Terminal,
): boolean {
  const facts = [address, name, agent ?? command, status, lease?.holder ?? ''];
  return filter.split(/\s+/).every((word) => facts.some((fact) => matches(word, fact)));
}

function terminalRow(workspace: Workspace, terminal: Terminal, reason?: string): Row {
  return { kind: 'terminal', key: keyOf({ workspace, terminal }), workspace, terminal, reason };
}

type Listing = Pick<State, 'workspaces' | 'filter'>;

function treeRows(state: Listing & Pick<State, 'folded' | 'hosts'>): Row[] {
  const ofHost = (host: string): Row[] => {
    const rows = workspaceRows(state, host);
    return rows.length > 0 || !state.filter ? [{ kind: 'host', key: `@${host}`, host }, ...rows] : [];
  };
  return [...workspaceRows(state, undefined), ...[...state.hosts.keys()].flatMap(ofHost)];
}

function workspaceRows(
  { workspaces, filter, folded }: Listing & Pick<State, 'folded'>,
  host: string | undefined,
): Row[] {
  return (workspaces ?? [])
    .filter((workspace) => workspace.host === host)
    .flatMap((workspace): Row[] => {
      const terminals = filter
        ? workspace.terminals.filter((terminal) => terminalMatches(filter, terminal))
        : workspace.terminals;
      if (terminals.length === 0 && !matches(filter, workspace.name)) return [];
      const key = keyOf({ workspace });
      const isFolded = !filter && folded.has(key);
      const children = isFolded ? [] : terminals.map((terminal) => terminalRow(workspace, terminal));
      return [{ kind: 'workspace', key, workspace, folded: isFolded }, ...children];
    });
}

function flatRows({ workspaces, filter }: Listing, reasonFor: (terminal: Terminal) => string | null): Row[] {
  return (workspaces ?? []).flatMap((workspace) =>
    workspace.terminals.flatMap((terminal) => {
      const reason = reasonFor(terminal);
      return reason !== null && terminalMatches(filter, terminal)
        ? [terminalRow(workspace, terminal, reason)]
        : [];
    }),
  );
}

function eventRows({ events, filter }: Pick<State, 'events' | 'filter'>): Row[] {
  const words = filter.toLowerCase().split(/\s+/);
  return events
    .filter((event) => words.every((word) => Object.values(event).join(' ').toLowerCase().includes(word)))
    .map((event) => ({ kind: 'event', key: String(event.id), event }));
}

const inboxRows = (state: Listing & Pick<State, 'approvals'>): Row[] => [
  ...state.approvals.map((approval): Row => ({ kind: 'approval', key: approval.id, approval })),
  ...flatRows(state, (terminal) => needOf(terminal)?.text ?? null),
];

// Every key asks for the rows many times, and few keys change them.
const rowSources: Record<View, (state: State) => readonly Row[]> = {
  terminals: memoised(['workspaces', 'filter', 'folded', 'hosts'], treeRows),
  leases: memoised(['workspaces', 'filter'], (state) => flatRows(state, ({ lease }) => lease && '')),
  inbox: memoised(['workspaces', 'filter', 'approvals'], inboxRows),
  log: memoised(['events', 'filter'], eventRows),
};

export function rowsOf(state: State): readonly Row[] {
  return rowSources[state.view](state);
}

/** The size of the inbox, whatever the filter hides. */
export const needCount = memoised(
  ['workspaces', 'approvals'],
  (state) => inboxRows({ ...state, filter: '' }).length,
);

export function cursorIndex(state: State, rows = rowsOf(state)): number {
  const { key, index } = state.cursors[state.view];
  if (rows[index]?.key === key) return index;
  const found = rows.findIndex((row) => row.key === key);
  return found >= 0 ? found : Math.max(0, Math.min(index, rows.length - 1));
}

export function moveCursor(state: State, to: (index: number, rows: readonly Row[]) => number): State {
  const rows = rowsOf(state);
  const index = Math.max(0, Math.min(to(cursorIndex(state, rows), rows), rows.length - 1));
  // On its last row, the log follows.
  const follows = state.view === 'log' && index >= rows.length - 1;
  const cursor = follows ? { key: null, index: Infinity } : { key: rows[index]?.key ?? null, index };
  return { ...state, cursors: { ...state.cursors, [state.view]: cursor } };
}

export function selected(state: State): Subject | undefined {
  const rows = rowsOf(state);
  const row = rows[cursorIndex(state, rows)];
  if (!row || row.kind === 'event' || row.kind === 'host') return undefined;
  if (row.kind === 'approval')
    return allTerminals(state).find(({ terminal }) => terminal.address === row.approval.terminal);
  return row.kind === 'terminal'
    ? { workspace: row.workspace, terminal: row.terminal }
    : { workspace: row.workspace };
}

/** For looking: a workspace stands for its active terminal. */
export function shownTerminal(state: State): TerminalSubject | undefined {
  const subject = selected(state);
  const terminal = subject?.terminal ?? subject?.workspace.terminals.find(({ active }) => active);
  return subject && terminal && { ...subject, terminal };
}

/** For writing: a workspace stands for a terminal only if it has no other. */
export function aimedTerminal(state: State): TerminalSubject | undefined {
  const subject = selected(state);
  return subject?.terminal || subject?.workspace.terminals.length === 1 ? shownTerminal(state) : undefined;
}

export function allTerminals({ workspaces }: Pick<State, 'workspaces'>): TerminalSubject[] {
  return (workspaces ?? []).flatMap((workspace) =>
    workspace.terminals.map((terminal) => ({ workspace, terminal })),
  );
}

export const markedTerminals = memoised(['workspaces', 'marked'], (state) =>
  state.marked.size === 0 ? [] : allTerminals(state).filter((subject) => state.marked.has(keyOf(subject))),
);

export function selectedApproval(state: State): OnHost<Approval> | undefined {
  const row = rowsOf(state)[cursorIndex(state)];
  return row?.kind === 'approval' ? row.approval : undefined;
}

/** The machine that the cursor is on. Undefined is this one. */
export function selectedHost(state: State): string | undefined {
  const row = rowsOf(state)[cursorIndex(state)];
  return row?.kind === 'host' ? row.host : selected(state)?.workspace.host;
}

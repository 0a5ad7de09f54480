// Builds the rows of each view.
import fuzzysort from 'fuzzysort';
import { inboxEntries, type InboxEntry, type UndeliveredPrompt } from '../../core/format/inbox.js';
import { underLeads } from '../../core/format/leads.js';
import type { Approval, JournalEvent, Terminal, Workspace } from '../../core/types.js';
import { memoised } from './memoised.js';
import type { OnHost, State, Subject } from './model.js';

/** `nested` is set for a worktree that is listed under its repository, and for its terminals. */
export type Row = { key: string } & (
  | { kind: 'workspace'; workspace: OnHost<Workspace>; folded: boolean; nested?: boolean }
  | {
      kind: 'terminal';
      workspace: OnHost<Workspace>;
      terminal: Terminal;
      reason?: string;
      depth?: number;
      nested?: boolean;
    }
  | { kind: 'event'; event: JournalEvent }
  | { kind: 'approval'; approval: OnHost<Approval>; reason: string }
  | { kind: 'undelivered'; prompt: OnHost<UndeliveredPrompt>; reason: string }
  | { kind: 'host'; host: string }
  /** For a view that lists something else. It adds fields of its own, and keys act on `subject`. */
  | { kind: 'custom'; subject?: Subject; host?: string }
);

export type EventRow = Extract<Row, { kind: 'event' }>;

export function keyOf({ workspace, terminal }: Subject): string {
  const key = `${workspace.host ?? ''}${workspace.key ?? `${workspace.instance}${workspace.sessionId}`}`;
  return terminal ? `${key}/${workspace.instance}${terminal.paneId ?? terminal.name}` : key;
}

/** A target for the exact pane that was on screen, even if it was renamed or tmux has restarted since. */
export function targetOf({ workspace, terminal }: Subject): { target: string; instance?: string } {
  const target = !terminal
    ? workspace.name
    : terminal.paneId
      ? `${workspace.name}:${terminal.paneId}`
      : `${workspace.name}:${terminal.name}`;
  return { target, instance: workspace.instance ?? undefined };
}

const matches = (filter: string, text: string) =>
  filter.trim() === '' || fuzzysort.single(filter, text) !== null;

// Each word must match within one field. Otherwise a short fuzzy filter would match almost any row.
function terminalMatches(
  filter: string,
  { address, name, command, agent, status, lease }: Terminal,
): boolean {
  const fields = [address, name, agent ?? command, status, lease?.holder ?? ''];
  return filter.split(/\s+/).every((word) => fields.some((field) => matches(word, field)));
}

function terminalRow(workspace: Workspace, terminal: Terminal, reason?: string): Row {
  return { kind: 'terminal', key: keyOf({ workspace, terminal }), workspace, terminal, reason };
}

type Listing = Pick<State, 'workspaces' | 'filter'>;

export function treeRows(state: Listing & Pick<State, 'folded' | 'hosts'>): Row[] {
  const ofHost = (host: string): Row[] => {
    const rows = workspaceRows(state, host);
    return rows.length > 0 || !state.filter ? [{ kind: 'host', key: `@${host}`, host }, ...rows] : [];
  };
  return [...workspaceRows(state, undefined), ...[...state.hosts.keys()].flatMap(ofHost)];
}

/** Places each worktree after its repository's main checkout, if that is in the list. */
function underRepositories<T extends { workspace: Workspace }>(
  all: readonly T[],
): (T & { nested: boolean })[] {
  const checkouts = new Map<string, T>();
  for (const one of all) {
    const { git, root } = one.workspace;
    if (git?.repository === root && !checkouts.has(root)) checkouts.set(root, one);
  }
  const parentOf = ({ workspace: { git, root } }: T) =>
    git && git.repository !== root ? checkouts.get(git.repository) : undefined;
  const worktrees = all.filter(parentOf);
  return all
    .filter((one) => !parentOf(one))
    .flatMap((parent) => [
      { ...parent, nested: false },
      ...worktrees.filter((one) => parentOf(one) === parent).map((one) => ({ ...one, nested: true })),
    ]);
}

function workspaceRows(
  { workspaces, filter, folded }: Listing & Pick<State, 'folded'>,
  host: string | undefined,
): Row[] {
  const matching = (workspaces ?? [])
    .filter((workspace) => workspace.host === host)
    .flatMap((workspace) => {
      const { name, git, terminals: all } = workspace;
      const terminals = filter ? all.filter((terminal) => terminalMatches(filter, terminal)) : all;
      const isWorktreeMatch = git && git.repository !== workspace.root && matches(filter, git.branch);
      return terminals.length > 0 || matches(filter, name) || isWorktreeMatch
        ? [{ workspace, terminals }]
        : [];
    });
  return underRepositories(matching).flatMap(({ workspace, terminals, nested }): Row[] => {
    const key = keyOf({ workspace });
    const isFolded = !filter && folded.has(key);
    const children = (isFolded ? [] : underLeads(terminals)).map(({ terminal, depth }) => ({
      ...terminalRow(workspace, terminal),
      depth,
      nested,
    }));
    return [{ kind: 'workspace', key, workspace, folded: isFolded, nested }, ...children];
  });
}

export function flatRows(
  { workspaces, filter }: Listing,
  reasonFor: (terminal: Terminal) => string | null,
): Row[] {
  return (workspaces ?? []).flatMap((workspace) =>
    workspace.terminals.flatMap((terminal) => {
      const reason = reasonFor(terminal);
      return reason !== null && terminalMatches(filter, terminal)
        ? [terminalRow(workspace, terminal, reason)]
        : [];
    }),
  );
}

export function eventRows({ events, filter }: Pick<State, 'events' | 'filter'>): EventRow[] {
  const words = filter.toLowerCase().split(/\s+/);
  return events
    .filter((event) => words.every((word) => Object.values(event).join(' ').toLowerCase().includes(word)))
    .map((event) => ({ kind: 'event', key: String(event.id), event }));
}

function inboxRow({ item, ...entry }: InboxEntry): Row {
  const reason = item.message;
  if (entry.kind === 'terminal') return terminalRow(entry.workspace, entry.terminal, reason);
  return {
    ...entry,
    key: entry.kind === 'approval' ? entry.approval.id : `queue ${entry.prompt.id}`,
    reason,
  };
}

export function inboxRows(state: Listing & Pick<State, 'approvals' | 'undelivered'>): Row[] {
  return inboxEntries({ ...state, workspaces: state.workspaces ?? [] })
    .filter((entry) => entry.kind !== 'terminal' || terminalMatches(state.filter, entry.terminal))
    .map(inboxRow);
}

/** The number of inbox rows, ignoring the filter. */
export const inboxSize = memoised(
  ['workspaces', 'approvals', 'undelivered'],
  (state) => inboxRows({ ...state, filter: '' }).length,
);

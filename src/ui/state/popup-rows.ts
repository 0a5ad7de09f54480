// The popup's list: the terminals that need you, then every workspace, by recent use.
import { attentionFor, attentionKinds } from '../../core/format/attention.js';
import { flatRows, type Row, treeRows } from './listings.js';
import { memoised } from './memoised.js';
import type { State, Subject } from './model.js';

const urgency = (row: Row) =>
  attentionKinds.findIndex((kind) => row.kind === 'terminal' && attentionFor(row.terminal)?.kind === kind);

/** Workspaces that tmux has no time for, stopped ones and those on hosts, keep their order after the others. */
export function byRecentUse({
  workspaces,
  recent,
}: Pick<State, 'workspaces' | 'recent'>): Subject['workspace'][] {
  const rank = ({ host, sessionId }: Subject['workspace']) => {
    const index = host === undefined ? recent.sessions.indexOf(sessionId ?? '') : -1;
    return index >= 0 ? index : recent.sessions.length;
  };
  return (workspaces ?? []).toSorted((a, b) => rank(a) - rank(b));
}

export const popupRows = memoised(['workspaces', 'recent', 'filter', 'folded', 'hosts'], (state): Row[] => {
  const workspaces = byRecentUse(state);
  // Out of their workspace, these are named by their address. A filter lists each terminal only once.
  const urgent = (state.filter ? [] : flatRows(state, (terminal) => attentionFor(terminal)?.text ?? null))
    .toSorted((a, b) => urgency(a) - urgency(b))
    .map((row) => ({
      ...row,
      key: `!${row.key}`,
      ...(row.kind === 'terminal' && { terminal: { ...row.terminal, name: row.terminal.address } }),
    }));
  // One at a time, so that a worktree is not moved under its repository.
  const local = workspaces.flatMap((workspace) =>
    treeRows({ ...state, workspaces: [workspace], hosts: new Map() }),
  );
  const remote = treeRows({ ...state, workspaces: workspaces.filter(({ host }) => host !== undefined) });
  return [...urgent, ...local, ...remote];
});

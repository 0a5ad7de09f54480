// The notes on a workspace's row: a checkout's uncommitted changes, or how far a worktree is from landing.
import type { Workspace } from '../../core/types.js';
import type { Span } from '../components/spans.js';
import { keyOf } from '../state/listings.js';
import type { OnHost, State } from '../state/model.js';
import { type Query, query, resultOf } from '../state/query.js';
import { jobMark } from '../worktrees/jobs.js';
import { isWorktree, listingQuery, repositoryOf, worktreeOf } from '../worktrees/listing.js';
import {
  checkMark,
  conflictMark,
  linesMark,
  marksWithin,
  problemMark,
  pullRequestMark,
  uncommittedMark,
} from '../worktrees/marks.js';

/** git can cost more than the rest of a refresh together. */
const COUNT_EVERY_MS = { selected: 15_000, active: 15_000, quiet: 120_000 };

function changesQuery({ root, git, running, host, terminals }: OnHost<Workspace>, isSelected = false) {
  if (!root || !git || !running) return undefined;
  return query(
    { name: 'changes', input: { root }, host },
    {
      maxAgeMs: COUNT_EVERY_MS[isSelected ? 'selected' : 'quiet'],
      afterOutput: { addresses: terminals.map(({ address }) => address), minAgeMs: COUNT_EVERY_MS.active },
    },
  );
}

function countOf(workspace: OnHost<Workspace>, state: State) {
  const asked = changesQuery(workspace);
  return asked && resultOf(state, asked)?.value?.changes;
}

export function notesOn(workspace: OnHost<Workspace>, state: State, width = Infinity): Span[] {
  const job = jobMark(state, workspace.host, workspace.root);
  const worktree = worktreeOf(state, workspace);
  if (!worktree) return job.length > 0 ? job : uncommittedMark(countOf(workspace, state));
  return marksWithin(
    [
      [1, linesMark(worktree)],
      [0, uncommittedMark(worktree.uncommitted)],
      [4, job.length > 0 ? job : checkMark(worktree)],
      [3, conflictMark(worktree)],
      [2, pullRequestMark(worktree.pr)],
      [5, problemMark(worktree)],
    ],
    width,
  );
}

/** What to load while the row is on screen. */
export function noteQueries(workspace: OnHost<Workspace>, state: State): Query[] {
  if (!workspace.running) return [];
  const repository = isWorktree(workspace) && repositoryOf(state, workspace);
  const isSelected = `${state.cursors[state.view].key}/`.startsWith(`${keyOf({ workspace })}/`);
  return [(repository ? listingQuery(state, repository) : changesQuery(workspace, isSelected)) ?? []].flat();
}

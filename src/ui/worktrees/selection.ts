// The checkout that the worktree keys act on, and when each key is unavailable.
import type { ActionName } from '../../core/config/key-table.js';
import { onHost } from '../state/hosts.js';
import { keyFor } from '../state/keys.js';
import type { State } from '../state/model.js';
import { rowAtCursor, selected } from '../state/rows.js';
import { type Checkout, jobAt } from './jobs.js';
import { type Discarded, isWorktree, worktreeOf } from './listing.js';
import type { WorktreeRow } from './rows.js';

/** That of the selected workspace, or of the selected terminal's. */
export function selectedCheckout(state: State): Checkout | undefined {
  const workspace = selected(state)?.workspace;
  if (!workspace?.root) return undefined;
  const { host, root, git, name } = workspace;
  return { host, root, name: onHost(host, git && isWorktree(workspace) ? git.branch : name) };
}

export function selectedDiscarded(state: State): Discarded | undefined {
  const row = state.view === 'worktrees' ? (rowAtCursor(state) as WorktreeRow | undefined) : undefined;
  return row?.shows === 'discarded' ? row.discarded : undefined;
}

export function whyNoCheckout(state: State): string | null {
  if (selectedDiscarded(state))
    return `This worktree was discarded. Press ${keyFor(state, 'undiscard')} to bring it back.`;
  return selectedCheckout(state)
    ? null
    : `Select a worktree first. Press ${keyFor(state, 'worktrees')} to list them.`;
}

/** A package of a monorepo has no `git`, so the operation finds out. */
export function whyNoWorktree(state: State): string | null {
  const workspace = selected(state)?.workspace;
  return workspace?.git && !isWorktree(workspace)
    ? `This is the main checkout, not a worktree. Press ${keyFor(state, 'worktree')} to add one.`
    : whyNoCheckout(state);
}

export function whyOccupied(state: State): string | null {
  const checkout = selectedCheckout(state);
  const job = checkout && jobAt(state, checkout.host, checkout.root);
  return job ? `Still ${job.verb} ${checkout.name}. Wait until that has ended.` : null;
}

function hasFailedCheck(state: State): boolean {
  const { workspace, terminal } = selected(state) ?? {};
  if (terminal?.check) return Boolean(terminal.exitCode);
  return workspace !== undefined && worktreeOf(state, workspace)?.check === 'failed';
}

/** Adds the keys for the selected worktree to the footer's, early enough for a narrow screen. */
export function withWorktreeKeys(state: State, hints: ActionName[]): ActionName[] {
  if (selectedDiscarded(state)) return ['undiscard', 'filter', 'quit'];
  const workspace = selected(state)?.workspace;
  const isListed = !state.watching && !state.history && ['terminals', 'worktrees'].includes(state.view);
  const all =
    isListed && workspace && isWorktree(workspace)
      ? hints.toSpliced(hints.indexOf('send') + 1, 0, 'diff', 'check', 'land', 'discard')
      : hints;
  return hasFailedCheck(state) ? ['fix', 'check', ...all] : all;
}

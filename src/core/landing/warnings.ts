// What the user should know before a landing or a discard.
import type { Context } from '../context.js';
import { plural } from '../format/text.js';
import type { ReviewedCheckout } from '../review/checkout.js';
import { readComments } from '../review/comments.js';
import { conflictsOf } from '../review/conflicts.js';
import { openObjectCache, temporaryCommit } from '../review/objects.js';
import { readRefs } from '../worktrees/branch.js';
import { branchOf } from '../worktrees/repository.js';
import { conflictMessage } from './problems.js';

interface PlannedMerge {
  checkout: ReviewedCheckout;
  head: string;
  tree: string;
  base: string;
  baseCommit: string;
  isBehind: boolean;
}

export async function conflictWarnings(context: Context, merge: PlannedMerge): Promise<string[]> {
  const { checkout, head, tree, base, baseCommit, isBehind } = merge;
  if (!isBehind) return [];
  const cwd = checkout.worktree.path;
  const cache = openObjectCache(context, checkout.repository);
  const commit = await temporaryCommit(context, cwd, cache, { tree, parent: head });
  const [files = []] = await conflictsOf(context, cwd, cache, [[commit, baseCommit]]);
  return files.length > 0 ? [conflictMessage(base, [...new Set(files)])] : [];
}

export function commentWarnings(context: Context, { worktree }: ReviewedCheckout): string[] {
  const { length } = readComments(context, worktree);
  return length > 0 ? [`You have ${plural(length, 'unsent comment')} on this worktree.`] : [];
}

/** For the other worktrees that were to land on `branch`, which is about to be deleted. */
export async function dependentWarnings(
  context: Context,
  { repository: { main, linked } }: ReviewedCheckout,
  branch: string,
): Promise<string[]> {
  const { bases } = await readRefs(context, main.gitDir);
  const dependents = linked
    .flatMap((one) => branchOf(one) ?? [])
    .filter((other) => bases.get(other) === `refs/heads/${branch}`);
  return dependents.length > 0
    ? [`${branch} is the base of ${dependents.join(', ')}, which will have the default base instead.`]
    : [];
}

// The steps of a landing that change only the worktree's own branch: commit, bring the base in, and check.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { checkoutState, contentTree } from '../worktrees/content-tree.js';
import { git, gitValue } from '../worktrees/git.js';
import { withWorktreeLock } from '../worktrees/repository.js';
import { knownExitCode, runCheck, withCheckLock } from './check.js';
import { createCommit, listCommits, mergeCommits, rebaseCommits, treeOf } from './commits.js';
import { requireNoWorkingAgent } from './held-terminals.js';
import { runCommitHooks, runHooks } from './hooks.js';
import { mergeMessage } from './messages.js';
import { moveBranch } from './move-branch.js';
import { changedMeanwhile, type Landing, nothingToLand } from './plan.js';
import { stoppedBy } from './problems.js';

export interface Prepared {
  /** The worktree's commit. */
  tip: string;
  /** The commit for the base, with the same tree. */
  commit: string;
}

/** Throws unless the worktree has its branch checked out at `tip`, with the files of `tree`. */
async function requireUnchanged(
  call: Call,
  { root, branch }: Landing,
  tip: string,
  tree: string,
): Promise<void> {
  const state = await checkoutState(call, root);
  const isSame =
    state.head === tip &&
    (await gitValue(call, root, ['symbolic-ref', '--quiet', 'HEAD'])) === `refs/heads/${branch}` &&
    (await contentTree(call, root, { state })) === tree;
  if (!isSame) throw changedMeanwhile(`The files or commits in ${root} changed during the landing`);
}

async function commitPending(call: Call, landing: Landing): Promise<string> {
  const { root, branch, head, uncommitted, pendingMessage } = landing;
  if (uncommitted === 0) return head;
  // This also writes the tree to the repository, where the hooks can read it.
  await requireUnchanged(call, landing, head, landing.tree);
  const message = await runCommitHooks(call, landing, { tree: landing.tree, message: pendingMessage });
  // A hook may have formatted files.
  const tree = await contentTree(call, root);
  const commit = await createCommit(call, root, { tree, parents: [head], message });
  await withWorktreeLock(call, root, async () => {
    await requireUnchanged(call, landing, head, tree);
    await git(call, root, ['read-tree', '--reset', tree]);
    await git(call, root, ['update-ref', '-m', 'lmx land: commit', `refs/heads/${branch}`, commit, head]);
  });
  return commit;
}

async function withBase(call: Call, landing: Landing, head: string) {
  const { root, branch, base, baseCommit, isBehind, strategy } = landing;
  if (strategy === 'rebase') {
    const merges = await listCommits(call, root, '--merges', `${baseCommit}..${head}`);
    if (!isBehind && merges.length === 0) return { commit: head };
    await runHooks(call, landing, [['pre-rebase', base]]);
    return rebaseCommits(call, root, head, baseCommit);
  }
  if (!isBehind) return { commit: head };
  const merged = await mergeCommits(call, root, head, baseCommit);
  if ('conflicts' in merged) return merged;
  const message = mergeMessage(base, branch);
  return { commit: await createCommit(call, root, { ...merged, parents: [head, baseCommit], message }) };
}

/** The branch keeps the result even if the check fails, so the agent can see the same failure. */
async function bringBaseIn(call: Call, landing: Landing, head: string): Promise<string> {
  const { root, common, branch, base, baseCommit, strategy } = landing;
  const result = await withBase(call, landing, head);
  if ('conflicts' in result)
    throw stoppedBy(call, landing, {
      kind: 'conflict',
      base,
      files: result.conflicts,
      rebases: strategy === 'rebase',
    });
  const { commit } = result;
  if ((await treeOf(call, root, commit)) === (await treeOf(call, root, baseCommit)))
    throw nothingToLand(landing);
  if (commit === head) return head;
  await withWorktreeLock(call, root, async () => {
    await requireUnchanged(call, landing, head, await treeOf(call, root, head));
    const reason = `lmx land: bring in ${base}`;
    const { outcome } = await moveBranch(call, {
      common,
      branch,
      from: head,
      to: commit,
      checkout: root,
      reason,
    });
    if (outcome !== 'moved') throw changedMeanwhile(`${branch} moved during the landing`);
  });
  return commit;
}

async function commitForBase(call: Call, landing: Landing, head: string, tip: string): Promise<string> {
  const { root, baseCommit, strategy, message, pendingMessage, ahead } = landing;
  if (strategy === 'rebase') return tip;
  const commits = await listCommits(call, root, `${baseCommit}..${tip}`);
  const own = commits.filter(({ parents }) => parents.length === 1);
  // The hooks may have edited the message of the commit that was just made.
  const isAsWanted =
    own.length === 1 && (own[0]?.message === message || (ahead === 0 && message === pendingMessage));
  if (strategy === 'squash' && commits.length === 1 && isAsWanted) return tip;
  const tree = await treeOf(call, root, tip);
  const isMerge = strategy === 'merge';
  const authors = new Set(own.map(({ author }) => author.GIT_AUTHOR_EMAIL));
  return createCommit(call, root, {
    tree,
    parents: isMerge ? [baseCommit, head] : [baseCommit],
    message: await runCommitHooks(call, landing, { tree, message, isMerge }),
    author: !isMerge && authors.size === 1 ? own.at(-1)?.author : undefined,
  });
}

async function requirePassingCheck(call: Call, landing: Landing, tree: string): Promise<void> {
  const { checkout, root, check } = landing;
  if (!check) return;
  await withCheckLock(call, root, async () => {
    if (knownExitCode(call, root, check, tree) === 0) return;
    const { exitCode, output, stale, warnings, tree: checked } = await runCheck(call, checkout, check);
    if (exitCode !== 0)
      throw stoppedBy(call, landing, {
        kind: 'check',
        command: check.commands.join(' && '),
        exitCode,
        output,
      });
    if (stale)
      throw new LeasemuxError('workspace_resource_changed', warnings.join(' '), 'Nothing was landed.');
    if (checked !== tree) throw changedMeanwhile(`The files in ${root} changed before the check started`);
  });
}

/** Returns a commit whose tree has passed the check, and is still what the worktree has. */
export async function prepare(call: Call, landing: Landing): Promise<Prepared> {
  const { root, strategy } = landing;
  const head = await commitPending(call, landing);
  const tip = strategy === 'pr' ? head : await bringBaseIn(call, landing, head);
  const commit = strategy === 'pr' ? head : await commitForBase(call, landing, head, tip);
  const tree = await treeOf(call, root, commit);
  await requirePassingCheck(call, landing, tree);
  // A lease does not stop the user from typing a prompt.
  await requireNoWorkingAgent(call, root);
  await requireUnchanged(call, landing, tip, tree);
  return { tip, commit };
}

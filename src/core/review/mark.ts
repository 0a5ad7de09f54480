// The review mark: the content that the user last reviewed. Its objects are kept in the state folder, out of reach
// of `git gc` and of sandboxes.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Call, Context } from '../context.js';
import { withLock } from '../store/queues.js';
import { isDirectory, makeFolder } from '../system/files.js';
import { readJson, writeJson } from '../workspaces/state-files.js';
import { git, tryGit } from '../worktrees/git.js';
import { branchOf, type Worktree } from '../worktrees/repository.js';
import type { ReviewedCheckout } from './checkout.js';
import { cachedObjectFolders, type ObjectCache, openObjectCache, temporaryCommit } from './objects.js';
import { reviewFolder, reviewsFolder } from './storage.js';

/** A checkout's content at one time. */
export interface Version {
  /** The git tree of the content, including uncommitted work. */
  tree: string;
  /** The commit at which its changes start. */
  mergeBase: string;
}

export interface Mark extends Version {
  time: string;
  /** Tells this checkout from a later one in the same folder. */
  checkout: string;
  root: string;
}

const markFile = (context: Context, worktree: Worktree) => join(reviewFolder(context, worktree), 'mark.json');

export const markObjects = (context: Context, worktree: Worktree) =>
  join(reviewFolder(context, worktree), 'objects');

function identityOf(worktree: Worktree): string {
  // git writes this file when it creates a linked worktree.
  const created = statSync(join(worktree.gitDir, 'commondir'), { throwIfNoEntry: false })?.mtimeMs;
  return `${branchOf(worktree) ?? ''} ${created ?? ''}`;
}

export function readMark(context: Context, worktree: Worktree): Mark | undefined {
  const mark = readJson<Mark>(markFile(context, worktree));
  return mark?.checkout === identityOf(worktree) ? mark : undefined;
}

/** A mark holds a copy of the changes, which is of no use once the checkout is gone. */
function removeAbandonedMarks(context: Context): void {
  const parent = reviewsFolder(context);
  for (const folder of readdirSync(parent).map((name) => join(parent, name))) {
    const root = readJson<Mark>(join(folder, 'mark.json'))?.root;
    if (root === undefined || isDirectory(root)) continue;
    for (const name of ['objects', 'mark.json']) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

export function writeMark(
  call: Call,
  { repository, worktree }: ReviewedCheckout,
  version: Version,
): Promise<Mark> {
  const objects = markObjects(call, worktree);
  return withLock(call, `review mark ${worktree.path}`, async () => {
    const packs = makeFolder(join(objects, 'pack'));
    const { env } = openObjectCache(call, repository, [objects, ...cachedObjectFolders(call, repository)]);
    const input = `${version.tree}\n^${version.mergeBase}^{tree}\n`;
    const args = ['pack-objects', '--quiet', '--revs', join(packs, 'pack')];
    const written = (await git(call, worktree.path, args, { env, input })).trim().split('\n');
    const mark = {
      ...version,
      time: new Date().toISOString(),
      checkout: identityOf(worktree),
      root: worktree.path,
    };
    writeJson(markFile(call, worktree), mark);
    for (const name of readdirSync(packs))
      if (!written.some((pack) => name.includes(pack))) rmSync(join(packs, name), { force: true });
    removeAbandonedMarks(call);
    return mark;
  });
}

export const isMarkReadable = async (
  context: Context,
  worktree: Worktree,
  { env }: ObjectCache,
  mark: Mark,
) =>
  isDirectory(markObjects(context, worktree)) &&
  (await tryGit(context, worktree.path, ['diff-tree', '-r', mark.mergeBase, mark.tree], { env })).status ===
    0;

/**
 * The reviewed content as it would be on top of `mergeBase`, so that a merge or a rebase does not show the base's
 * changes as new. With git older than 2.38, it is the content as it was.
 */
export async function reviewedTree(
  context: Context,
  cwd: string,
  cache: ObjectCache,
  mark: Mark,
  mergeBase: string,
): Promise<string> {
  if (mark.mergeBase === mergeBase) return mark.tree;
  const merge = async () => {
    const reviewed = await temporaryCommit(context, cwd, cache, { tree: mark.tree, parent: mark.mergeBase });
    const args = ['merge-tree', '--write-tree', '--no-messages', reviewed, mergeBase];
    return /^[0-9a-f]+(?=\n)/.exec((await tryGit(context, cwd, args, { env: cache.env })).stdout)?.[0];
  };
  // The mark's start is the empty tree, not a commit, if there was no shared history.
  return (await merge().catch(() => undefined)) ?? mark.tree;
}

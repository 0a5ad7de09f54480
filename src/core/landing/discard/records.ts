// Discarded worktrees. Each has a folder in the state folder, and a ref that keeps its commits from `git gc`.
import { join } from 'node:path';
import type { Context } from '../../context.js';
import { limits } from '../../limits.js';
import type { ReviewComment } from '../../review/comments.js';
import type { Profile } from '../../store/profile-format.js';
import { isDirectory, namesIn } from '../../system/files.js';
import { readJson, removeLeftovers, writeJson } from '../../workspaces/state-files.js';
import { entryAt } from '../../worktrees/copies.js';
import { tryGit } from '../../worktrees/git.js';
import type { WorktreeRecord } from '../../worktrees/record.js';
import { deleteFolder, type Removal } from '../removal.js';

export interface Discarded {
  id: string;
  /** What `discard --undo` takes: its branch, or its folder's name if it had none. */
  name: string;
  /** The main checkout. */
  repository: string;
  workspaces: string[];
  time: number;
  /** `saving` has changed nothing yet. `saved` may have begun the removal. */
  stage: 'saving' | 'saved' | 'removed' | 'restoring';
  removal: Removal;
  /** The branch's settings in git's config, such as its base and its upstream. */
  settings: [string, string][];
  /** Tracked files that were deleted, with one character for each byte of the name. */
  deleted: string[];
  comments: ReviewComment[];
  record?: WorktreeRecord;
  profile?: Profile;
}

const parentFolder = ({ store }: Context) => join(store.folder, 'discarded');

export function placesOf(context: Context, id: string) {
  const folder = join(parentFolder(context), id);
  return {
    folder,
    record: join(folder, 'record.json'),
    files: join(folder, 'files'),
    gitDir: join(folder, 'git'),
    ref: `refs/leasemux/discarded/${id}`,
  };
}

export function writeDiscarded(context: Context, discarded: Discarded): Discarded {
  writeJson(placesOf(context, discarded.id).record, discarded);
  return discarded;
}

/** A discard that was killed during its first write has a folder, but no record by which to find it. */
export function removeDiscardLeftovers(context: Context): void {
  for (const id of namesIn(parentFolder(context))) removeLeftovers(placesOf(context, id).folder);
}

/** Newest first, including those that have expired. */
export function readDiscarded(context: Context): Discarded[] {
  return namesIn(parentFolder(context))
    .flatMap((id) => readJson<Discarded>(placesOf(context, id).record) ?? [])
    .sort((a, b) => b.time - a.time);
}

export const expiryOf = ({ time }: Discarded) => time + limits.discardedMs;

/** Whether it was interrupted before anything was removed, so the worktree still has the work. */
export const isAbandoned = ({ stage, removal }: Discarded) =>
  stage === 'saving' || (stage === 'saved' && entryAt(removal.path) !== undefined && !entryAt(removal.trash));

export async function deleteDiscarded(context: Context, discarded: Discarded): Promise<void> {
  const { folder, files, gitDir, ref } = placesOf(context, discarded.id);
  const { common } = discarded.removal;
  // From here on it is incomplete, so it must not be restored.
  writeDiscarded(context, { ...discarded, stage: 'saving' });
  if (isDirectory(common)) await tryGit(context, common, ['update-ref', '-d', ref]);
  // The record goes last, so that a retry can find what is left.
  for (const path of [files, gitDir, folder]) deleteFolder(path);
}

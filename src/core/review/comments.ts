// The user's unsent comments on a checkout. Each is a file, so that several processes can add them at once.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { namesIn } from '../system/files.js';
import { readJson, writeJson } from '../workspaces/state-files.js';
import type { Worktree } from '../worktrees/repository.js';
import { reviewFolder } from './storage.js';

export interface ReviewComment {
  id: string;
  /** Relative to the top of the checkout. */
  path: string;
  line: number;
  /** Whether the line was removed. Its number is then that of the old file. */
  removed: boolean;
  /** The line as it was when the comment was written. */
  code: string;
  text: string;
  time: string;
}

const folderOf = (context: Context, worktree: Pick<Worktree, 'path'>) =>
  join(reviewFolder(context, worktree), 'comments');

/** In the order of files and lines. */
export function readComments(context: Context, worktree: Pick<Worktree, 'path'>): ReviewComment[] {
  const folder = folderOf(context, worktree);
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson<ReviewComment>(join(folder, name)) ?? [])
    .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line || a.time.localeCompare(b.time));
}

export function writeComment(
  context: Context,
  worktree: Pick<Worktree, 'path'>,
  comment: ReviewComment,
): void {
  writeJson(join(folderOf(context, worktree), `${comment.id}.json`), comment);
}

export function removeComment(
  context: Context,
  worktree: Pick<Worktree, 'path'>,
  { id }: ReviewComment,
): void {
  rmSync(join(folderOf(context, worktree), `${id}.json`), { force: true });
}

export function removeComments(context: Context, worktree: Pick<Worktree, 'path'>): void {
  rmSync(folderOf(context, worktree), { recursive: true, force: true });
}

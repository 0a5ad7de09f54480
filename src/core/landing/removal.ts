// Deletes a worktree and its branch in steps that a retry can finish.
import { chmodSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Context } from '../context.js';
import { removeComments } from '../review/comments.js';
import { randomHex } from '../system/digest.js';
import { nearestRealPath, readIfPossible } from '../system/files.js';
import { entryAt } from '../worktrees/copies.js';
import { editConfig, removingBranch } from '../worktrees/git-config.js';
import { gitValue, tryGit } from '../worktrees/git.js';
import { branchOf, readRepository, type Repository, type Worktree } from '../worktrees/repository.js';
import { forgetWorktree } from '../worktrees/safe-delete.js';

export interface Removal {
  /** The git folder that all worktrees share. */
  common: string;
  path: string;
  gitDir: string;
  /** The folder gets this name first, so it is never half deleted under its own. */
  trash: string;
  /** It is deleted only if it is still at `tip`. */
  branch?: { name: string; tip: string };
}

export const planRemoval = (
  { main }: Repository,
  { path, gitDir }: Worktree,
  branch: Removal['branch'],
): Removal => ({
  common: main.gitDir,
  path,
  gitDir,
  trash: join(dirname(path), `.${basename(path).slice(0, 64)}.leasemux-${randomHex(8)}`),
  branch,
});

function makeWritable(folder: Buffer): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { encoding: 'buffer', withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(Buffer.concat([folder, Buffer.from('/'), entry.name]));
}

/** Also deletes read-only folders, such as Go's module cache. */
export function deleteFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    makeWritable(Buffer.from(folder));
    rmSync(folder, { recursive: true, force: true });
  }
}

export function moveToTrash({ path, trash }: Removal): void {
  if (entryAt(path)) renameSync(path, trash);
}

/** Whether a git folder belongs to the worktree at `path`. git reuses the names of these folders. */
export function isGitDirOf(gitDir: string, path: string): boolean {
  const link = readIfPossible(join(gitDir, 'gitdir'))?.replace(/\n$/, '');
  return link !== undefined && nearestRealPath(dirname(resolve(gitDir, link))) === path;
}

async function deleteBranch(context: Context, { common, branch }: Removal): Promise<string[]> {
  if (!branch) return [];
  const ref = `refs/heads/${branch.name}`;
  const { main, linked } = await readRepository(context, common);
  if ([main, ...linked].some((worktree) => branchOf(worktree) === branch.name))
    return [`The branch ${branch.name} was kept, because another worktree has it checked out.`];
  const { stderr } = await tryGit(context, common, ['update-ref', '-d', ref, branch.tip]);
  if (await gitValue(context, common, ['rev-parse', '--verify', '--quiet', ref]))
    return [`The branch ${branch.name} was kept: ${stderr.trim()}`];
  await editConfig(context, common, [removingBranch(branch.name)]);
  return [];
}

/** After `moveToTrash`: deletes the worktree's git folder, its branch and our records. Safe to repeat. Returns warnings. */
export async function unregister(context: Context, removal: Removal): Promise<string[]> {
  const { path, gitDir } = removal;
  // A new worktree has been created there since.
  if (entryAt(path)) return [];
  if (isGitDirOf(gitDir, path)) deleteFolder(gitDir);
  forgetWorktree(context, path);
  removeComments(context, { path });
  return deleteBranch(context, removal);
}

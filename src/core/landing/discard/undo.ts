// `discard --undo`, and the list of what it can bring back.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call, Context } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import { openProject, resolveOpenRequest } from '../../open/project.js';
import { directoryFor } from '../../review/checkout.js';
import { writeComment } from '../../review/comments.js';
import { isDirectory } from '../../system/files.js';
import { restoreAgentProfile } from '../../workspaces/agent-profile.js';
import { entryAt } from '../../worktrees/copies.js';
import { editConfig, removingBranch } from '../../worktrees/git-config.js';
import { git, gitValue, tryGit } from '../../worktrees/git.js';
import { writeRecord } from '../../worktrees/record.js';
import { branchOf, readRepository, withWorktreeLock } from '../../worktrees/repository.js';
import { deleteFolder, isGitDirOf } from '../removal.js';
import { copyFolder, deleteIn } from './copy-files.js';
import { type DiscardResult, tidyDiscarded } from './discard.js';
import {
  deleteDiscarded,
  type Discarded,
  expiryOf,
  isAbandoned,
  placesOf,
  readDiscarded,
  writeDiscarded,
} from './records.js';

export interface DiscardedWorktree {
  /** For a worktree without a branch, the name of its folder. */
  branch: string;
  root: string;
  /** The main checkout. */
  repository: string;
  discardedAt: string;
  expiresAt: string;
}

const restorable = (context: Context) =>
  readDiscarded(context).filter((one) => expiryOf(one) >= Date.now() && !isAbandoned(one));

const commonGitDirAt = async (call: Call, dir?: string) =>
  (await readRepository(call, directoryFor(call, dir))).main.gitDir;

export async function listDiscarded(
  call: Call,
  { dir }: { dir?: string },
): Promise<{ discarded: DiscardedWorktree[] }> {
  const all = restorable(call);
  const common = dir === undefined || all.length === 0 ? undefined : await commonGitDirAt(call, dir);
  return {
    discarded: all
      .filter(({ removal }) => common === undefined || removal.common === common)
      .map((one) => ({
        branch: one.name,
        root: one.removal.path,
        repository: one.repository,
        discardedAt: new Date(one.time).toISOString(),
        expiresAt: new Date(expiryOf(one)).toISOString(),
      })),
  };
}

/** The newest of that name in the repository at `dir`. Without `dir`, another repository's if only one has the name. */
async function findDiscarded(call: Call, name: string, dir: string | undefined): Promise<Discarded> {
  const named = restorable(call).filter((one) => [one.name, ...one.workspaces].includes(name));
  const common = await commonGitDirAt(call, dir).catch((error: unknown) => {
    if (dir !== undefined) throw error;
  });
  const here = named.find(({ removal }) => removal.common === common);
  if (here) return here;
  const repositories = [...new Set(named.map(({ repository }) => repository))];
  if (!named[0] || dir !== undefined)
    throw new LeasemuxError(
      'not_found',
      `No discarded worktree is named "${name}".`,
      'To list them, run: lmx worktree discarded',
    );
  if (repositories.length === 1) return named[0];
  throw new LeasemuxError(
    'ambiguous_target',
    `${name} was discarded in ${repositories.length} repositories.`,
    `Use --dir with one of: ${repositories.join(', ')}`,
  );
}

const inTheWay = (message: string, hint: string) =>
  new LeasemuxError('workspace_conflict', message, `Nothing was restored. ${hint}`);

/** Creates the branch, unless it is there already. Throws if anything is in the way. */
async function restoreBranch(context: Context, { removal, settings }: Discarded): Promise<void> {
  const { common, path, branch } = removal;
  if (entryAt(path)) throw inTheWay(`${path} exists.`, 'Discard or move it, and retry.');
  if (!branch) return;
  const ref = `refs/heads/${branch.name}`;
  const tip = await gitValue(context, common, ['rev-parse', '--verify', '--quiet', ref]);
  const { main, linked } = await readRepository(context, common);
  const isInUse = [main, ...linked].some((one) => one.path !== path && branchOf(one) === branch.name);
  if (isInUse || (tip !== undefined && tip !== branch.tip))
    throw inTheWay(
      `There is another branch named ${branch.name} now.`,
      `Rename it first. Run: git branch -m ${shellWord(branch.name)} NEW_NAME`,
    );
  if (tip === undefined)
    await git(context, common, ['update-ref', '-m', 'lmx discard --undo', ref, branch.tip, '']);
  if (settings.length > 0)
    await editConfig(context, common, [
      removingBranch(branch.name),
      ...settings.map((pair) => ['--add', ...pair]),
    ]);
}

/** Its old name if possible, which a submodule's `.git` file refers to. */
function freeGitDir({ removal: { gitDir, path } }: Discarded): string {
  for (let suffix = 0; ; suffix++) {
    const candidate = `${gitDir}${suffix || ''}`;
    if (!entryAt(candidate) || isGitDirOf(candidate, path)) return candidate;
  }
}

function replaceFile(file: string, content: string): void {
  rmSync(file, { recursive: true, force: true });
  writeFileSync(file, content, { flag: 'wx' });
}

/** Builds the folder under another name, so it appears complete or not at all. */
async function restoreFolder(context: Context, discarded: Discarded): Promise<void> {
  const { path, trash: staging } = discarded.removal;
  const saved = placesOf(context, discarded.id);
  const gitDir = freeGitDir(discarded);
  for (const folder of [gitDir, staging]) {
    deleteFolder(folder);
    mkdirSync(folder, { recursive: true });
  }
  copyFolder(saved.gitDir, gitDir);
  replaceFile(join(gitDir, 'gitdir'), `${join(path, '.git')}\n`);
  replaceFile(join(staging, '.git'), `gitdir: ${gitDir}\n`);
  await git(context, staging, ['checkout-index', '--all', '--force', '--index']);
  // The index caches ids of objects that `git gc` may have deleted since.
  await tryGit(context, staging, ['update-index', '--clear-resolve-undo']);
  await tryGit(context, staging, ['write-tree']);
  for (const name of discarded.deleted) deleteIn(staging, name);
  copyFolder(saved.files, staging);
  if (!isDirectory(join(staging, '.git'))) replaceFile(join(staging, '.git'), `gitdir: ${gitDir}\n`);
  renameSync(staging, path);
}

async function restore(context: Context, discarded: Discarded): Promise<void> {
  const { stage, removal, record, profile, comments } = discarded;
  const { path, common } = removal;
  const isInPlace =
    stage === 'restoring' &&
    entryAt(path) &&
    !entryAt(removal.trash) &&
    (await readRepository(context, common)).linked.some((one) => one.path === path);
  if (!isInPlace) {
    await restoreBranch(context, discarded);
    mkdirSync(removal.trash, { recursive: true });
    writeDiscarded(context, { ...discarded, stage: 'restoring' });
    if (record) writeRecord(context, path, { ...record, pending: {} });
    restoreAgentProfile(context, path, profile);
    for (const comment of comments) writeComment(context, removal, comment);
    await restoreFolder(context, discarded);
  }
  await deleteDiscarded(context, discarded);
}

export async function undoDiscard(call: Call, name: string, dir: string | undefined): Promise<DiscardResult> {
  const { common } = (await findDiscarded(call, name, dir)).removal;
  if (!isDirectory(common))
    throw new LeasemuxError(
      'workspace_unavailable',
      `The repository ${common} is missing.`,
      'Put it back, and retry.',
    );
  const { name: branch, removal } = await withWorktreeLock(call, common, async () => {
    await tidyDiscarded(call, common);
    const discarded = await findDiscarded(call, name, common);
    await restore(call, discarded);
    return discarded;
  });
  const restored = { outcome: 'restored', branch, root: removal.path } as const;
  try {
    const { workspace, warnings } = await openProject(
      call,
      await resolveOpenRequest(call, { dir: removal.path, exact: true }),
    );
    call.note({ detail: branch });
    return { ...restored, workspace: workspace.name, warnings };
  } catch (error) {
    if (!isFailure(error)) throw error;
    return { ...restored, warnings: [`Its workspace was not opened. ${error.message} ${error.hint}`] };
  }
}

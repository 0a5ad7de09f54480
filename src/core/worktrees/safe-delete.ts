// Deletes a worktree only if no work would be lost: inspect it, then decide from the inspection alone.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Context } from '../context.js';
import { LeasemuxError, messageOf } from '../errors.js';
import { plural, shellWord } from '../format/text.js';
import { isFile, isWithin, readIfPossible, realPathOrNull } from '../system/files.js';
import { canEmpty, inGitDir, readContents, scanFolders, submodulesWithOwnCommits } from './contents.js';
import { entryAt } from './copies.js';
import { classifyCopies, type CopyState } from './edited-copies.js';
import { git, splitOn } from './git.js';
import { forgetAgentProfile } from '../workspaces/agent-profile.js';
import { removeCheckRecord } from './check-record.js';
import { forgetPullRequest } from './pull-request-cache.js';
import { removeRecord } from './record.js';
import { operationIn, type Repository, type Worktree } from './repository.js';

/** An omitted field does not block removal. */
export interface Inspection {
  path: string;
  isLocked?: boolean;
  nestedWorktrees?: string[];
  operation?: string;
  /** Commits that are reachable only from this worktree's HEAD or private refs, newest first. */
  ownCommits?: string[];
  submodulesWithOwnCommits?: string[];
  readOnlyFolders?: string[];
  uncommitted?: string[];
  editedCopies?: string[];
  orphanedCopies?: string[];
  nestedRepositories?: string[];
  /** git would refuse because of submodules or unedited copies, which we have checked ourselves. */
  needsForce?: boolean;
}

export interface Blocker {
  message: string;
  hint: string;
}

export function isLinkedTo({ path, gitDir }: Worktree): boolean {
  const dotGit = join(path, '.git');
  const link = isFile(dotGit) ? /^gitdir: (.*)/.exec(readIfPossible(dotGit) ?? '')?.[1] : undefined;
  return link !== undefined && realPathOrNull(resolve(path, link)) === realPathOrNull(gitDir);
}

export const worktreesInside = ({ main, linked }: Repository, path: string) =>
  [main, ...linked]
    .map((other) => other.path)
    .filter((other) => other !== path && isWithin(path, other) && existsSync(other));

async function inspectFiles(
  context: Context,
  repository: Repository,
  worktree: Worktree,
): Promise<Inspection> {
  const { path } = worktree;
  if (!isLinkedTo(worktree))
    throw new Error('its .git file does not point to the repository. Run: git worktree repair');
  const { repositories, readOnly } = scanFolders(path);
  const readOnlyFolders = canEmpty(dirname(path)) ? readOnly : [dirname(path)];
  if (readOnlyFolders.length > 0) return { path, readOnlyFolders };

  const contents = await readContents(context, path);
  const copies = await classifyCopies(context, repository, path, contents);
  const copiesThatAre = (state: CopyState) => [...copies.keys()].filter((file) => copies.get(file) === state);
  const isCopiedRepository = (folder: string) =>
    ['.git', '.git/HEAD', 'HEAD'].some((file) => copies.has(join(folder, file)));
  // A bare repository that is committed as a test fixture is covered by git status.
  const tracked = new Set(contents.tracked);
  return {
    path,
    uncommitted: contents.uncommitted.filter(
      (file) => !copies.has(file) && !(file.endsWith('/') && isCopiedRepository(file)),
    ),
    editedCopies: copiesThatAre('edited'),
    orphanedCopies: copiesThatAre('orphaned'),
    nestedRepositories: repositories.filter(
      (folder) =>
        !contents.submodules.includes(folder) &&
        !isCopiedRepository(folder) &&
        !tracked.has(join(folder, 'HEAD')),
    ),
    needsForce:
      contents.uncommitted.length + contents.submodules.length > 0 ||
      existsSync(join(worktree.gitDir, 'modules')),
  };
}

async function inspect(context: Context, repository: Repository, worktree: Worktree): Promise<Inspection> {
  const { path, gitDir, branch, isLocked } = worktree;
  const nestedWorktrees = worktreesInside(repository, path);
  if (isLocked || nestedWorktrees.length > 0) return { path, isLocked, nestedWorktrees };
  const tips = [...(branch === undefined ? ['HEAD'] : []), '--glob=refs/worktree/*'];
  const unreferenced = ['rev-list', '--abbrev-commit', ...tips, '--not', '--branches', '--tags', '--remotes'];
  return {
    operation: operationIn(gitDir),
    ownCommits: splitOn('\n', await git(context, gitDir, [...inGitDir(gitDir), ...unreferenced, '--'])),
    submodulesWithOwnCommits: await submodulesWithOwnCommits(context, gitDir, repository.main.gitDir),
    ...(entryAt(path) ? await inspectFiles(context, repository, worktree) : { path }),
  };
}

export function reasonsNotToRemove({ path, isLocked, operation, ...facts }: Inspection): Blocker[] {
  const blockerIfAny = (
    items: string[] = [],
    describe: (first: string, count: number) => [string, string],
  ) => {
    if (items[0] === undefined) return [];
    const [message, hint] = describe(items[0], items.length);
    return [{ message: `${path} ${message}.`, hint }];
  };
  return [
    ...blockerIfAny(isLocked ? [path] : [], () => ['is locked', 'To unlock it, run: git worktree unlock']),
    ...blockerIfAny(facts.nestedWorktrees, (other) => [
      `holds another worktree, ${other}`,
      'Remove or move that one first.',
    ]),
    ...blockerIfAny(operation ? [operation] : [], (name) => [
      `is in the middle of a git ${name}`,
      'Finish or abort it.',
    ]),
    ...blockerIfAny(facts.ownCommits, (commit, count) => [
      `has ${plural(count, 'commit')} that no branch or tag has, such as ${commit}`,
      `To keep it, run: git branch NAME ${commit}`,
    ]),
    ...blockerIfAny(facts.submodulesWithOwnCommits, (name) => [
      `has commits or a stash in its submodule ${name} that no remote has`,
      'Push or drop them.',
    ]),
    ...blockerIfAny(facts.readOnlyFolders, (folder) => [
      `cannot be deleted, because ${folder} is not writable`,
      `Run: chmod -R u+rwX ${shellWord(folder)}`,
    ]),
    ...blockerIfAny(facts.uncommitted, (file, count) => [
      `has ${plural(count, 'uncommitted file')}, such as ${file}`,
      'Commit, stash or delete them.',
    ]),
    ...blockerIfAny(facts.editedCopies, (file, count) => [
      `has ${plural(count, 'copied file')} that may hold your changes, such as ${file}`,
      'Move or delete them, or copy them back to the main checkout.',
    ]),
    ...blockerIfAny(facts.orphanedCopies, (file, count) => [
      `has the only copy of ${plural(count, 'file')} whose original is gone, such as ${file}`,
      'Move or delete them.',
    ]),
    ...blockerIfAny(facts.nestedRepositories, (folder) => [
      `holds another git repository, ${folder}`,
      'Move or delete it.',
    ]),
  ];
}

export const cannotRemove = ({ message, hint }: Blocker, unchanged = 'Nothing was removed.') =>
  new LeasemuxError('not_allowed', message, `${unchanged} ${hint}`);

/** Throws unless removal would succeed and lose nothing. `unchanged` tells the user what was left in place. */
export async function checkRemovable(
  context: Context,
  repository: Repository,
  worktree: Worktree,
  unchanged?: string,
): Promise<Inspection> {
  const inspection = await inspect(context, repository, worktree).catch((error: unknown) => {
    const message = `Cannot tell whether ${worktree.path} holds work: ${messageOf(error)}`;
    throw cannotRemove({ message, hint: 'Fix that and retry.' }, unchanged);
  });
  const [blocker] = reasonsNotToRemove(inspection);
  if (blocker) throw cannotRemove(blocker, unchanged);
  return inspection;
}

export async function deleteWorktree(
  context: Context,
  { main }: Repository,
  { path, needsForce }: Inspection,
): Promise<void> {
  const args = ['worktree', 'remove', ...(needsForce ? ['--force'] : []), '--', path];
  // git runs `git status` in the worktree, so it must be that worktree's settings that are checked.
  await git(context, existsSync(path) ? path : main.path, [
    '-c',
    'status.showUntrackedFiles=normal',
    ...args,
  ]);
  forgetWorktree(context, path);
}

/** Another worktree may be created at the same path. */
export function forgetWorktree(context: Context, path: string): void {
  removeCheckRecord(context, path);
  forgetAgentProfile(context, path);
  forgetPullRequest(context, path);
  removeRecord(context, path);
}

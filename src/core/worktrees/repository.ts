// A repository's worktrees, and which of them belongs to a branch.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Call, Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { limits } from '../limits.js';
import { withQueuedLock } from '../store/queues.js';
import { namesIn, nearestRealPath, readIfPossible } from '../system/files.js';
import { reftableRef } from '../workspaces/reftable.js';
import { git, gitValue, tryGit } from './git.js';
import { candidatePaths } from './location.js';
import { readRecord } from './record.js';

interface ListedWorktree {
  path: string;
  /** Undefined while HEAD is detached. */
  branch: string | undefined;
  isLocked: boolean;
  isBare: boolean;
}

export interface Worktree extends ListedWorktree {
  /** Holds its HEAD, its index and its submodules' repositories. */
  gitDir: string;
}

export interface Repository {
  /** Its `gitDir` is the one that all worktrees share. */
  main: Worktree;
  linked: Worktree[];
}

export function parseWorktrees(listing: string, end: string): ListedWorktree[] {
  return listing
    .split(end + end)
    .filter(Boolean)
    .map((entry) => {
      const valueOf = (prefix: string) =>
        entry
          .split(end)
          .find((line) => line.startsWith(prefix))
          ?.slice(prefix.length);
      return {
        path: valueOf('worktree ') ?? '',
        branch: valueOf('branch refs/heads/'),
        isLocked: valueOf('locked') !== undefined,
        isBare: valueOf('bare') !== undefined,
      };
    });
}

async function listWorktrees(context: Context, cwd: string): Promise<ListedWorktree[]> {
  // git before 2.36 has no -z here. The fallback is correct for any path without a newline.
  const withNul = await tryGit(context, cwd, ['worktree', 'list', '--porcelain', '-z']);
  return withNul.status === 0
    ? parseWorktrees(withNul.stdout, '\0')
    : parseWorktrees(await git(context, cwd, ['worktree', 'list', '--porcelain']), '\n');
}

/** Read from the repository's side, because a worktree's own folder may be gone. */
function linkedGitDirs(common: string): Map<string, string> {
  const parent = join(common, 'worktrees');
  return new Map(
    namesIn(parent).map((name) => {
      const gitDir = join(parent, name);
      const dotGit = resolve(gitDir, readIfPossible(join(gitDir, 'gitdir'))?.replace(/\n$/, '') ?? '');
      return [nearestRealPath(dirname(dotGit)), gitDir];
    }),
  );
}

async function commonGitDir(context: Context, cwd: string): Promise<string> {
  const args = ['rev-parse', '--git-common-dir'];
  const { status, stdout, stderr } = await tryGit(context, cwd, args, { env: { LC_ALL: 'C' } });
  if (status === 0) return nearestRealPath(resolve(cwd, stdout.replace(/\n$/, '')));
  const [message, hint] = stderr.includes('not a git repository (or any')
    ? [`${cwd} is not in a git repository.`, 'Choose a directory in one, or run: git init']
    : [`git cannot read the repository of ${cwd}: ${stderr.trim()}`, 'Fix the git error and retry.'];
  throw new LeasemuxError('workspace_unavailable', message, hint);
}

export async function readRepository(context: Context, cwd: string): Promise<Repository> {
  const common = await commonGitDir(context, cwd);
  const [first, ...others] = await listWorktrees(context, cwd);
  const main = { path: common, branch: undefined, isLocked: false, isBare: false, ...first, gitDir: common };
  // For a submodule, git lists its git folder in place of its checkout.
  if (!main.isBare && main.path === common)
    main.path = (await gitValue(context, common, ['rev-parse', '--show-toplevel'])) ?? common;
  const gitDirs = linkedGitDirs(common);
  const linked = others.flatMap((worktree) => {
    const path = nearestRealPath(worktree.path);
    const gitDir = gitDirs.get(path);
    return gitDir ? [{ ...worktree, path, gitDir }] : [];
  });
  return { main, linked };
}

/** `name` is a repository's git folder or a worktree's path. To take both locks, take the repository's first. */
export function withWorktreeLock<T>(call: Call, name: string, work: () => Promise<T>): Promise<T> {
  const timeoutMessage = () =>
    `Another worktree command has been running in ${name} for ${formatDuration(limits.gitCommandMs)}.`;
  return withQueuedLock(
    call,
    { queue: `lock worktrees ${name}`, timeoutMs: limits.gitCommandMs, timeoutMessage },
    work,
  );
}

const operationMarkers = Object.entries({
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_START: 'bisect',
});

/** The git operation in progress, such as a rebase. */
export const operationIn = (gitDir: string) =>
  operationMarkers.find(([marker]) => existsSync(join(gitDir, marker)) || reftableRef(gitDir, marker))?.[1];

/** The branch that is checked out, or that a rebase or bisect will return to. */
export function branchOf({ branch, gitDir }: Worktree): string | undefined {
  const returnsTo = ['rebase-merge/head-name', 'rebase-apply/head-name', 'BISECT_START']
    .map((file) => readIfPossible(join(gitDir, file)))
    .find(Boolean);
  return branch ?? returnsTo?.trim().replace(/^refs\/heads\//, '');
}

function lastBranchLeft({ gitDir }: Worktree): string | undefined {
  const reflog = readIfPossible(join(gitDir, 'logs/HEAD')) ?? '';
  return [...reflog.matchAll(/\tcheckout: moving from (?![0-9a-f]{40,} )(\S+) to /g)].at(-1)?.[1];
}

/** The worktree that has `branch` checked out, or else the detached one that last had it. */
export function findWorktree(
  context: Context,
  { main, linked }: Repository,
  branch: string,
): Worktree | undefined {
  const current = [main, ...linked].find((worktree) => branchOf(worktree) === branch);
  if (current) return current;
  const hadBranch = (worktree: Worktree) => {
    const known = readRecord(context, worktree.path)?.branch;
    if (known === branch || lastBranchLeft(worktree) === branch) return true;
    return (
      known === undefined &&
      candidatePaths({ main, home: context.paths.home }, branch).includes(worktree.path)
    );
  };
  const detached = linked.filter((worktree) => worktree.branch === undefined && hadBranch(worktree));
  if (detached.length <= 1) return detached[0];
  throw new LeasemuxError(
    'ambiguous_target',
    `${detached.length} worktrees were detached from ${branch}: ${detached.map(({ path }) => path).join(', ')}.`,
    'Check out the branch in the one that you mean, and retry.',
  );
}

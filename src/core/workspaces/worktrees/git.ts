import type { Context } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { without } from '../../system/environment.js';
import { execute, type Execution } from '../../system/execute.js';
import { findProgram } from '../../system/files.js';

/** A checkout of a large repository is slow. */
const GIT_TIMEOUT_MS = 10 * 60_000;

export interface Worktree {
  path: string;
  branch: string | undefined;
  isLocked?: boolean;
}

export function tryGit({ env }: Context, cwd: string, args: readonly string[]): Promise<Execution> {
  const git = findProgram('git', env);
  if (!git)
    throw new LeasemuxError('workspace_unavailable', 'git is not installed, or not on PATH.', 'Install it.');
  // Inside a git hook, these would point at another repository.
  const own = without(env, (name) => /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name));
  return execute(git, args, { env: own, cwd, timeoutMs: GIT_TIMEOUT_MS });
}

export async function git(context: Context, cwd: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await tryGit(context, cwd, args);
  if (status === 0) return stdout;
  throw new LeasemuxError(
    'workspace_unavailable',
    `git failed in ${cwd}: ${stderr.trim()}`,
    'Put that right, and try again.',
  );
}

export function parseWorktrees(listing: string, end: string): Worktree[] {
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
      };
    });
}

/** The main checkout first. */
export async function worktreesOf(context: Context, cwd: string): Promise<[Worktree, ...Worktree[]]> {
  // git before 2.36 has no -z here, and is right for every path without a line break.
  const withNul = await tryGit(context, cwd, ['worktree', 'list', '--porcelain', '-z']);
  const [listing, end] =
    withNul.status === 0
      ? [withNul.stdout, '\0']
      : [await git(context, cwd, 'worktree', 'list', '--porcelain'), '\n'];
  const [main = { path: cwd, branch: undefined }, ...linked] = parseWorktrees(listing, end);
  return [main, ...linked];
}

/** The paths that are changed or untracked, whatever the user's config hides. Takes no lock from their own git. */
export async function uncommitted(
  context: Context,
  root: string,
  untracked: 'all' | 'normal',
): Promise<string[]> {
  const flags = ['--porcelain', '-z', '--no-renames', `--untracked-files=${untracked}`];
  const listing = await git(
    context,
    root,
    '--no-optional-locks',
    '-c',
    'core.fsmonitor=false',
    'status',
    ...flags,
  );
  return listing
    .split('\0')
    .filter(Boolean)
    .map((entry) => entry.slice(3));
}

import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { limits } from '../limits.js';
import { type Environment, without } from '../system/environment.js';
import { execute, type ExecuteOptions, type Execution } from '../system/execute.js';
import { findProgram } from '../system/files.js';
import { checkoutOf, isSafeToInspect } from '../workspaces/checkout.js';

export interface GitOptions extends Pick<ExecuteOptions, 'input' | 'onSpawn' | 'maxBytes'> {
  /** Added to the environment, as for `GIT_INDEX_FILE`. */
  env?: Environment;
}

export function tryGit(
  { env }: Context,
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Execution> {
  const git = findProgram('git', env);
  if (!git)
    throw new LeasemuxError('workspace_unavailable', 'git is not installed, or not on PATH.', 'Install it.');
  // Inside a git hook, these would point at another repository.
  const own = without(env, (name) => /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name));
  return execute(git, args, {
    ...options,
    env: { ...own, ...options.env },
    cwd,
    timeoutMs: limits.gitCommandMs,
  });
}

export async function git(
  context: Context,
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  const { status, stdout, stderr } = await tryGit(context, cwd, args, options);
  if (status === 0) return stdout;
  throw new LeasemuxError(
    'workspace_unavailable',
    `git failed in ${cwd}: ${stderr.trim() || `exit status ${status ?? 'unknown'}`}`,
    'Fix the git error and retry.',
  );
}

/** The single line that a git command prints, or undefined if it fails or prints nothing. */
export async function gitValue(
  context: Context,
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string | undefined> {
  const { status, stdout } = await tryGit(context, cwd, args, options);
  return (status === 0 && stdout.replace(/\n$/, '')) || undefined;
}

export const splitOn = (separator: string, output: string) => output.split(separator).filter(Boolean);

/** Changed and untracked paths, regardless of the user's git config. Takes no lock, so their own git is not blocked. */
export async function uncommitted(
  context: Context,
  root: string,
  untracked: 'all' | 'normal',
  ...flags: string[]
): Promise<string[]> {
  const listing = await git(context, root, [
    ...['--no-optional-locks', '-c', 'core.fsmonitor=false'],
    ...['status', '--porcelain', '-z', '--no-renames', `--untracked-files=${untracked}`, ...flags],
  ]);
  return splitOn('\0', listing).map((entry) => entry.slice(3));
}

/** Null if `root` is not a checkout, or if it is not safe to run git there. */
export async function countUncommitted(context: Context, root: string): Promise<number | null> {
  return checkoutOf(root) && isSafeToInspect(root)
    ? (await uncommitted(context, root, 'normal')).length
    : null;
}

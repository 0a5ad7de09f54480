import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { without } from '../system/environment.js';
import { execute, type ExecuteOptions, type Execution } from '../system/execute.js';
import { findProgram } from '../system/files.js';

/** A checkout of a large repository is slow. */
export const GIT_TIMEOUT_MS = 10 * 60_000;

type GitOptions = Pick<ExecuteOptions, 'input' | 'onSpawn'>;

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
  return execute(git, args, { ...options, env: own, cwd, timeoutMs: GIT_TIMEOUT_MS });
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

/** The one line that a query prints, or undefined if it fails or prints nothing. */
export async function gitValue(
  context: Context,
  cwd: string,
  args: readonly string[],
): Promise<string | undefined> {
  const { status, stdout } = await tryGit(context, cwd, args);
  return (status === 0 && stdout.replace(/\n$/, '')) || undefined;
}

export const splitOn = (separator: string, output: string) => output.split(separator).filter(Boolean);

/** The paths that are changed or untracked, whatever the user's config hides. Takes no lock from their own git. */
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

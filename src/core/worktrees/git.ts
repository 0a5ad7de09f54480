// Runs git. Every call goes through here, so that the settings that git-trust.ts distrusts are overridden.
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { limits } from '../limits.js';
import { type Environment, without } from '../system/environment.js';
import { execute, type ExecuteOptions, type Execution } from '../system/execute.js';
import { findProgram } from '../system/files.js';
import { checkoutOf, isSafeToInspect } from '../workspaces/checkout.js';
import { hooksFolderOf, locateGit, overridesFor, parseSettings } from './git-trust.js';

export interface GitOptions extends Pick<ExecuteOptions, 'input' | 'onSpawn' | 'maxBytes' | 'encoding'> {
  /** Added to the environment, as for `GIT_INDEX_FILE`. */
  env?: Environment;
  /** The folder of the hooks to run, from `hooksFolder`. */
  hooks?: string;
}

/**
 * These read no checked-out file and start no driver, so the repository's settings need not be listed first.
 * `write-tree` is not one of them, because it runs the clean filter on a file that is as new as the index.
 */
const plumbing = new Set([
  ...['check-ref-format', 'config', 'for-each-ref', 'merge-base', 'rev-list', 'rev-parse'],
  ...['symbolic-ref', 'update-ref'],
]);

const ALWAYS = ['core.fsmonitor=false', 'submodule.recurse=false', 'diff.submodule=short'];

export interface GitCommand {
  argv: [string, ...string[]];
  env: Environment;
}

function plainCommand({ env }: Context, args: readonly string[], added?: Environment): GitCommand {
  const git = findProgram('git', env);
  if (!git)
    throw new LeasemuxError('workspace_unavailable', 'git is not installed, or not on PATH.', 'Install it.');
  return { argv: [git, ...args], env: { ...withoutRepositoryVariables(env), ...added } };
}

const run = (cwd: string, { argv: [git, ...args], env }: GitCommand, options: GitOptions = {}) =>
  execute(git, args, { ...options, env, cwd, timeoutMs: limits.gitCommandMs });

/** Inside a git hook, these would point at another repository. */
export const withoutRepositoryVariables = (env: Environment) =>
  without(env, (name) => /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/.test(name));

const listedSettings = new WeakMap<Context, Map<string, Promise<Execution>>>();

/** A copy of the context that lists each checkout's settings only once. For a brief look that runs many commands. */
export function withSettingsCache<T extends Context>(context: T): T {
  const copy = { ...context };
  listedSettings.set(copy, new Map());
  return copy;
}

function listSettings(
  context: Context,
  cwd: string,
  globalOptions: readonly string[] = [],
): Promise<Execution> {
  const list = () =>
    run(cwd, plainCommand(context, [...globalOptions, 'config', '--list', '--show-scope', '-z']));
  const cache = listedSettings.get(context);
  // These options name another repository.
  if (!cache || globalOptions.some((option) => /^(-C$|--git-dir)/.test(option))) return list();
  const listing = cache.get(cwd) ?? list();
  cache.set(cwd, listing);
  return listing;
}

/** The folder of the user's own hooks. A relative one is looked for in `checkout`, by default the main checkout. */
export async function hooksFolder(
  context: Context,
  cwd: string,
  checkout?: string,
): Promise<string | undefined> {
  const location = locateGit(context, cwd);
  const listing = await listSettings(context, cwd);
  if (listing.status !== 0) throw gitFailed(cwd, listing);
  return (
    location && hooksFolderOf(location, parseSettings(listing.stdout), { home: context.paths.home, checkout })
  );
}

function checkCanOverride(cwd: string, key: string): void {
  if (!/[=\uFFFD]/.test(key)) return;
  throw new LeasemuxError(
    'workspace_unavailable',
    `The git setting ${key} in ${cwd} names a program, and cannot be turned off.`,
    'Remove it. To find its file, run: git config --list --show-origin',
  );
}

/** Returns git's failure if it cannot read its settings. */
async function guardedCommand(
  context: Context,
  cwd: string,
  args: readonly string[],
  options: GitOptions,
): Promise<GitCommand | Execution> {
  const position = args.findIndex(
    (arg, index) => !arg.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''),
  );
  const [globalOptions, [command = '', ...rest]] = [args.slice(0, position), args.slice(position)];
  const subcommand = `${command} ${rest[0]}`;
  const hooks = subcommand === 'worktree add' ? await hooksFolder(context, cwd) : options.hooks;
  const settings = [...ALWAYS, `core.hooksPath=${hooks ?? '/dev/null'}`];
  let { env } = options;

  const location = locateGit(context, cwd);
  if (location && !(location.isTrusted && (plumbing.has(command) || subcommand === 'worktree list'))) {
    const listing = await listSettings(context, cwd, globalOptions);
    if (listing.status !== 0) return listing;
    const overrides = overridesFor(location, parseSettings(listing.stdout));
    for (const [key, value] of overrides.settings) {
      checkCanOverride(cwd, key);
      settings.push(`${key}=${value}`);
    }
    env = { ...overrides.env, ...env };
  }
  // To look inside a submodule, git would start another git there, with the submodule's settings.
  const shallow = /^(status|diff|diff-files|diff-index)$/.test(command) ? ['--ignore-submodules=dirty'] : [];
  const guarded = [...globalOptions, ...settings.flatMap((one) => ['-c', one]), command, ...shallow, ...rest];
  return plainCommand(context, guarded, env);
}

/** Runs no hook unless asked to, and no program that a confined agent could have chosen. See git-trust.ts. */
export async function tryGit(
  context: Context,
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Execution> {
  const command = await guardedCommand(context, cwd, args, options);
  return 'argv' in command ? run(cwd, command, options) : command;
}

/** What `tryGit` would run, for a script that must outlive this process. */
export async function gitCommand(
  context: Context,
  cwd: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitCommand> {
  const command = await guardedCommand(context, cwd, args, options);
  if ('argv' in command) return command;
  throw gitFailed(cwd, command);
}

export const gitFailed = (cwd: string, { status, stderr }: Pick<Execution, 'status' | 'stderr'>) =>
  new LeasemuxError(
    'workspace_unavailable',
    `git failed in ${cwd}: ${stderr.trim() || `exit status ${status ?? 'unknown'}`}`,
    'Fix the git error and retry.',
  );

export async function git(
  context: Context,
  cwd: string,
  args: readonly string[],
  options?: GitOptions,
): Promise<string> {
  const execution = await tryGit(context, cwd, args, options);
  if (execution.status === 0) return execution.stdout;
  throw gitFailed(cwd, execution);
}

/** The single line that a git command prints. Throws if it fails. */
export const gitLine = async (...call: Parameters<typeof git>) => (await git(...call)).replace(/\n$/, '');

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
    '--no-optional-locks',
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

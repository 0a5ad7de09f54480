// A worktree's base: what its changes are compared with, and where they land. It is recorded in the repository's
// config, under the branch, so git carries it through a rename and deletes it with the branch.
import type { Context } from '../context.js';
import { readRefs, type Refs } from './branch.js';
import { editConfig } from './git-config.js';
import { gitValue } from './git.js';
import { readRecord } from './record.js';
import { branchOf, type Repository, type Worktree } from './repository.js';

export interface Base {
  /** As the user would write it: `main`, `origin/main`, a tag or a commit. */
  name: string;
  /** The full name, or a commit's hash. Safe as an argument of git. */
  ref: string;
  commit: string;
  /** The local branch to land on. For `origin/main` that is `main`. Undefined for a tag or a commit, or if there is none. */
  branch: string | undefined;
}

const configKey = (branch: string) => `branch.${branch}.leasemuxBase`;

/** `ref` is a `Base`'s. */
export async function recordBase(context: Context, cwd: string, branch: string, ref: string): Promise<void> {
  await editConfig(context, cwd, [[configKey(branch), ref]]);
}

export const recordedRef = (context: Context, cwd: string, branch: string) =>
  gitValue(context, cwd, ['config', '--local', configKey(branch)]);

/** Undefined unless `ref` is the full name of a local or remote branch. */
export function branchAsBase({ commits, remotes }: Refs, ref: string): Base | undefined {
  const commit = commits.get(ref);
  if (commit === undefined) return undefined;
  const name = ref.replace(/^refs\/(heads|remotes)\//, '');
  if (ref.startsWith('refs/heads/')) return { name, ref, commit, branch: name };
  const remote = remotes.find((one) => name.startsWith(`${one}/`));
  const local = remote && name.slice(remote.length + 1);
  return { name, ref, commit, branch: commits.has(`refs/heads/${local}`) ? local : undefined };
}

async function recordedBase(context: Context, cwd: string, refs: Refs, branch: string) {
  const ref = refs.bases.get(branch);
  if (ref === undefined || !/^(refs\/|[0-9a-f]+$)/.test(ref)) return undefined;
  if (/^refs\/(heads|remotes)\//.test(ref)) return branchAsBase(refs, ref);
  const commit = await gitValue(context, cwd, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  const name = ref.startsWith('refs/') ? ref.replace(/^refs\/tags\//, '') : ref.slice(0, 7);
  return commit === undefined ? undefined : { name, ref, commit, branch: undefined };
}

/**
 * The main checkout's branch, or a bare repository's default branch. If there is none: the default
 * remote's default branch, `main` or `master`. Undefined if none of them has a commit.
 */
export async function defaultBase(
  context: Context,
  { main }: Repository,
  refs: Refs,
): Promise<Base | undefined> {
  const target = (ref: string) => gitValue(context, main.gitDir, ['symbolic-ref', '--quiet', ref]);
  const usable = (ref = '') => branchAsBase(refs, ref);
  const own = usable(main.isBare ? await target('HEAD') : `refs/heads/${branchOf(main) ?? ''}`);
  if (own) return own;
  const remote = usable(await target(`refs/remotes/${refs.defaultRemote}/HEAD`));
  return (
    (remote?.branch === undefined ? remote : usable(`refs/heads/${remote.branch}`)) ??
    usable('refs/heads/main') ??
    usable('refs/heads/master')
  );
}

/**
 * The base that was recorded for the worktree's branch, or the default base if there is none or it was deleted.
 * Undefined for the main checkout and for a checkout of the default base itself. git runs only in the shared git
 * folder. Pass `refs` when you ask about several worktrees.
 */
export async function baseOf(
  context: Context,
  repository: Repository,
  worktree: Worktree,
  known?: Refs,
): Promise<Base | undefined> {
  const { gitDir } = repository.main;
  if (worktree.gitDir === gitDir) return undefined;
  const refs = known ?? (await readRefs(context, gitDir));
  const record = readRecord(context, worktree.path);
  const branch = branchOf(worktree) ?? record?.branch;
  const base =
    (branch === undefined ? undefined : await recordedBase(context, gitDir, refs, branch)) ??
    // The worktree has been switched to another branch, or was created by an earlier version.
    branchAsBase(refs, `refs/heads/${record?.start.base ?? ''}`) ??
    (await defaultBase(context, repository, refs));
  return base?.ref === `refs/heads/${branch}` ? undefined : base;
}

/** Whether it is `main`, `master` or the default remote's default branch, even if the main checkout is on another. */
export async function isMainBranch(
  context: Context,
  { main }: Repository,
  refs: Refs,
  branch: string,
): Promise<boolean> {
  const remote = `refs/remotes/${refs.defaultRemote}`;
  return (
    ['main', 'master'].includes(branch) ||
    (await gitValue(context, main.gitDir, ['symbolic-ref', '--quiet', `${remote}/HEAD`])) ===
      `${remote}/${branch}`
  );
}

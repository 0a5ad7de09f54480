// Resolves where a new branch starts: `--base`, or the default base.
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import { type Base, branchAsBase, defaultBase } from './base.js';
import { planBranch, type Refs } from './branch.js';
import { gitValue } from './git.js';
import { branchOf, type Repository } from './repository.js';

/** `ref` is missing for a detached HEAD, which is a place to start but not a base to return to. */
export type StartPoint = Pick<Base, 'name' | 'commit'> & Partial<Pick<Base, 'ref'>>;

/** Local branches first. A remote's HEAD is only another name for one of its branches. */
export const branchNames = ({ commits }: Refs) =>
  [...commits.keys()]
    .filter((ref) => !/^refs\/remotes\/.*\/HEAD$/.test(ref))
    .map((ref) => ref.replace(/^refs\/(heads|remotes)\//, ''));

async function revisionIn(context: Context, cwd: string, refs: Refs, given: string) {
  const verify = (...args: string[]) => gitValue(context, cwd, ['rev-parse', '--verify', '--quiet', ...args]);
  const commit = /^[-^]/.test(given) ? undefined : await verify(`${given}^{commit}`);
  if (commit === undefined) return undefined;
  const ref = await verify('--symbolic-full-name', given);
  if (ref === 'HEAD') return { name: ref, commit };
  return (
    branchAsBase(refs, ref ?? '') ?? { name: given, ref: ref?.startsWith('refs/') ? ref : commit, commit }
  );
}

export const headStart = (context: Context, cwd: string, refs: Refs): Promise<StartPoint | undefined> =>
  revisionIn(context, cwd, refs, 'HEAD');

/** A branch comes before a tag of the same name. A branch that only a remote has can be named without the remote. */
export async function namedStart(
  context: Context,
  cwd: string,
  refs: Refs,
  given: string,
): Promise<StartPoint> {
  const found = branchAsBase(refs, `refs/heads/${given}`) ?? (await revisionIn(context, cwd, refs, given));
  if (found) return found;
  const isRemoteName = refs.remotes.some((remote) => given.startsWith(`${remote}/`));
  const plan = isRemoteName ? undefined : planBranch(refs, given);
  const remote = plan?.kind === 'remote' && branchAsBase(refs, `refs/remotes/${plan.remoteBranch}`);
  if (remote) return remote;
  throw new LeasemuxError(
    'not_found',
    `The base "${given}" is not a branch, tag or commit of this repository.`,
    `${didYouMean(given, branchNames(refs))}Choose another base, or run: git fetch`,
  );
}

/** What the main checkout has checked out. Undefined in a repository without commits. */
export async function defaultStart(
  context: Context,
  repository: Repository,
  refs: Refs,
  cwd: string,
): Promise<StartPoint | undefined> {
  const { main } = repository;
  if (!main.isBare && branchOf(main) === undefined) return headStart(context, main.gitDir, refs);
  return (await defaultBase(context, repository, refs)) ?? headStart(context, cwd, refs);
}

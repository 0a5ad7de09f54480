// Resolves the name that the user gave to the branch to check out.
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { git, gitValue, splitOn, tryGit } from './git.js';

export interface Refs {
  /** The commit of each local and remote branch, by its full name. */
  commits: ReadonlyMap<string, string>;
  /** The full name of the branch that each local one tracks. */
  upstreams: ReadonlyMap<string, string>;
  /** The base that was recorded for each local branch, by the branch's name. */
  bases: ReadonlyMap<string, string>;
  remotes: readonly string[];
  defaultRemote: string;
}

export type BranchPlan =
  | { kind: 'local'; name: string; warning?: string }
  | { kind: 'remote'; name: string; remoteBranch: string; commit: string }
  | { kind: 'new'; name: string };

export async function checkBranchName(context: Context, cwd: string, branch: string): Promise<void> {
  const { status } = await tryGit(context, cwd, ['check-ref-format', `refs/heads/${branch}`]);
  if (status === 0 && !/^-|^(HEAD|@)$/.test(branch)) return;
  throw new LeasemuxError(
    'bad_input',
    `"${branch}" is not a valid branch name.`,
    'Use a name without spaces, such as fix/login.',
  );
}

export async function readRefs(context: Context, cwd: string): Promise<Refs> {
  const format = '--format=%(refname) %(objectname) %(upstream)';
  const [listing, bases, remotes, defaultRemote = 'origin'] = await Promise.all([
    git(context, cwd, ['for-each-ref', format, 'refs/heads', 'refs/remotes']),
    tryGit(context, cwd, ['config', '--local', '--get-regexp', '^branch\\..*\\.leasemuxbase$']),
    git(context, cwd, ['remote']),
    gitValue(context, cwd, ['config', 'checkout.defaultRemote']),
  ]);
  const rows = splitOn('\n', listing).map((line) => line.split(' ') as [string, string, string]);
  return {
    commits: new Map(rows.map(([ref, commit]) => [ref, commit])),
    upstreams: new Map(rows.map(([ref, , upstream]) => [ref, upstream])),
    bases: new Map(
      [...bases.stdout.matchAll(/^branch\.(\S+)\.leasemuxbase (.*)/gm)].map(([, name = '', ref = '']) => [
        name,
        ref,
      ]),
    ),
    remotes: splitOn('\n', remotes),
    defaultRemote,
  };
}

/** `git branch -a` prints `remotes/origin/review`, and other commands print the full name. */
function withoutRefPrefix({ commits }: Refs, given: string): string {
  return commits.has(`refs/heads/${given}`) ? given : given.replace(/^(refs\/heads|(refs\/)?remotes)\//, '');
}

/** Turns `origin/review` into `review`, unless a local branch has exactly that name. */
export function localName(refs: Refs, spelling: string): string {
  const { commits, remotes } = refs;
  const given = withoutRefPrefix(refs, spelling);
  if (commits.has(`refs/heads/${given}`)) return given;
  const remote = remotes.find((name) => given.startsWith(`${name}/`));
  return remote === undefined ? given : given.slice(remote.length + 1);
}

function planRemoteBranch({ commits, upstreams }: Refs, remoteBranch: string, name: string): BranchPlan {
  const commit = commits.get(`refs/remotes/${remoteBranch}`);
  if (commit === undefined)
    throw new LeasemuxError(
      'not_found',
      `There is no remote branch ${remoteBranch}.`,
      `Run git fetch, or use ${name} as the branch name.`,
    );
  const local = commits.get(`refs/heads/${name}`);
  if (local === undefined) return { kind: 'remote', name, remoteBranch, commit };
  if (local === commit) return { kind: 'local', name };
  if (upstreams.get(`refs/heads/${name}`) === `refs/remotes/${remoteBranch}`) {
    const warning = `Your branch ${name} is checked out, and is not at the same commit as ${remoteBranch}. Run: git status`;
    return { kind: 'local', name, warning };
  }
  throw new LeasemuxError(
    'bad_input',
    `Your branch ${name} differs from ${remoteBranch}, and does not track it.`,
    `Use ${name}, or create another branch first. Run: git branch NAME ${remoteBranch}`,
  );
}

export function planBranch(refs: Refs, spelling: string): BranchPlan {
  const given = withoutRefPrefix(refs, spelling);
  const name = localName(refs, given);
  if (name !== given) return planRemoteBranch(refs, given, name);
  if (refs.commits.has(`refs/heads/${name}`)) return { kind: 'local', name };
  const candidates = refs.remotes
    .map((remote) => `${remote}/${name}`)
    .filter((branch) => refs.commits.has(`refs/remotes/${branch}`));
  if (candidates.length === 0) return { kind: 'new', name };
  const chosen =
    candidates.length === 1
      ? candidates[0]
      : candidates.find((one) => one === `${refs.defaultRemote}/${name}`);
  if (chosen) return planRemoteBranch(refs, chosen, name);
  throw new LeasemuxError(
    'ambiguous_target',
    `${candidates.length} remotes have a branch ${name}.`,
    `Use one of: ${candidates.join(', ')}`,
  );
}

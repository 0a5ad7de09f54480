// Decides what a landing will do, and refuses one that cannot work. It changes no file and no branch.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { plural, shellWord } from '../format/text.js';
import type { CheckoutRef, ReviewedCheckout } from '../review/checkout.js';
import { openObjectCache } from '../review/objects.js';
import { isDirectory } from '../system/files.js';
import { baseOf, isMainBranch } from '../worktrees/base.js';
import { readRefs } from '../worktrees/branch.js';
import { checkoutState, contentTree } from '../worktrees/content-tree.js';
import { changesOutsideTree } from '../worktrees/contents.js';
import { gitValue, tryGit } from '../worktrees/git.js';
import type { CheckCommand } from '../worktrees/check-record.js';
import { branchOf, operationIn, type Repository } from '../worktrees/repository.js';
import { isLinkedTo } from '../worktrees/safe-delete.js';
import { declaredCheck } from './check-command.js';
import { knownExitCode } from './check.js';
import { changedPaths, isAncestor, listCommits, treeOf, unmergedPaths } from './commits.js';
import { requireNoWorkingAgent } from './held-terminals.js';
import { mergeMessage, subjectOf, summaryOf } from './messages.js';
import { requireNothingInTheWay } from './move-branch.js';
import { pushRemoteOf, requireGh } from './remote.js';
import { commentWarnings, dependentWarnings } from './warnings.js';

const strategies = ['squash', 'rebase', 'merge', 'pr'] as const;

export type Strategy = (typeof strategies)[number];

export interface LandRequest extends CheckoutRef, Partial<Record<Strategy, boolean>> {
  message?: string;
  keep?: boolean;
  check?: boolean;
  /** The tree of the plan that the user confirmed. */
  tree?: string;
}

export interface Landing {
  checkout: ReviewedCheckout;
  root: string;
  /** The git folder that all worktrees share. */
  common: string;
  branch: string;
  head: string;
  /** The worktree's files, including uncommitted ones. */
  tree: string;
  uncommitted: number;
  /** The branch that it lands on. */
  base: string;
  baseCommit: string;
  baseCheckout: string | undefined;
  isBehind: boolean;
  /** The number of its own commits. */
  ahead: number;
  strategy: Strategy;
  /** Of the squashed commit, the merge or the pull request. */
  message: string;
  /** Of the commit for the uncommitted changes. */
  pendingMessage: string;
  check: CheckCommand | undefined;
  keep: boolean;
  /** For a pull request, the remote to push to. */
  remote: string | undefined;
  warnings: string[];
}

export function strategyOf(request: LandRequest): Strategy {
  const [chosen = 'squash', other] = strategies.filter((name) => request[name]);
  if (other)
    throw new LeasemuxError(
      'bad_input',
      `Cannot use both --${chosen} and --${other}.`,
      'Use only one of them.',
    );
  if (request.message?.trim() === '' || request.message?.includes('\0'))
    throw new LeasemuxError(
      'bad_input',
      'The message is empty, or has a NUL.',
      'Give its text, or leave out -m.',
    );
  return chosen;
}

const cannotLand = (message: string, hint: string) =>
  new LeasemuxError('not_allowed', message, `Nothing was landed. ${hint}`);

export const nothingToLand = ({ branch, base }: Pick<Landing, 'branch' | 'base'>) =>
  new LeasemuxError(
    'not_allowed',
    `${branch} has no changes that ${base} does not have.`,
    `To remove it, run: lmx discard ${shellWord(branch)}`,
  );

export const changedMeanwhile = (what: string) =>
  new LeasemuxError('workspace_resource_changed', `${what}.`, 'Nothing was landed. Land again.');

/** Where the base is checked out now. Throws if it cannot be moved there. */
export function checkoutOfBase({ main, linked }: Repository, base: string): string | undefined {
  const [first, second] = [main, ...linked].filter(
    (one) => !one.isBare && branchOf(one) === base && isDirectory(one.path),
  );
  const operation = first && operationIn(first.gitDir);
  const refusal = (message: string, hint: string) =>
    new LeasemuxError('base_dirty', message, `Nothing was landed. ${hint}`);
  if (operation)
    throw refusal(`${first.path} is in the middle of a git ${operation}.`, 'Finish or abort it.');
  if (first && second)
    throw refusal(
      `${base} is checked out in both ${first.path} and ${second.path}.`,
      'Switch one to another branch.',
    );
  return first?.path;
}

async function requireSettled(call: Call, { worktree }: ReviewedCheckout): Promise<string> {
  const { path, gitDir, branch } = worktree;
  if (!isLinkedTo(worktree))
    throw cannotLand(
      `${path} is missing, or its .git file does not point to the repository.`,
      'Run: git worktree repair',
    );
  const operation = operationIn(gitDir);
  if (operation) throw cannotLand(`${path} is in the middle of a git ${operation}.`, 'Finish or abort it.');
  if (branch === undefined) throw cannotLand(`${path} has a detached HEAD.`, 'Check out a branch there.');
  const files = await unmergedPaths(call, path);
  if (files.length === 0) return branch;
  throw new LeasemuxError(
    'merge_conflict',
    `${path} has unresolved conflicts, such as in ${files[0]}.`,
    'Nothing was landed. Resolve them, and stage the files.',
    { files },
  );
}

async function findBase(call: Call, checkout: ReviewedCheckout, branch: string, strategy: Strategy) {
  const { repository, worktree } = checkout;
  const refs = await readRefs(call, repository.main.gitDir);
  const base = await baseOf(call, repository, worktree, refs);
  const remote = refs.remotes.find((one) => base?.ref.startsWith(`refs/remotes/${one}/`));
  const name =
    base?.branch ?? (strategy === 'pr' && remote ? base?.name.slice(remote.length + 1) : undefined);
  const commit = strategy === 'pr' ? base?.commit : refs.commits.get(`refs/heads/${name}`);
  if (!base || name === undefined || commit === undefined || name === branch)
    throw cannotLand(
      `${branch} has no ${strategy === 'pr' ? '' : 'other local '}branch as its base.`,
      `To choose one, run: lmx worktree add ${shellWord(branch)} --base BRANCH`,
    );
  const forkPoint = await gitValue(call, worktree.path, ['merge-base', 'HEAD', base.commit]);
  if (forkPoint === undefined)
    throw cannotLand(`${branch} and ${name} have no commit in common.`, 'Merge them with git.');
  // Otherwise other people's commits would be landed as part of this branch.
  if (!(await isAncestor(call, worktree.path, forkPoint, commit)))
    throw cannotLand(
      `${name} is behind ${base.name}, where ${branch} started.`,
      `Update ${name} with git pull first.`,
    );
  return { refs, name, commit };
}

async function requireIdentity(call: Call, root: string): Promise<void> {
  if ((await tryGit(call, root, ['var', 'GIT_COMMITTER_IDENT'])).status === 0) return;
  throw cannotLand(
    'git has no name and email address for your commits.',
    'Set user.name and user.email with git config.',
  );
}

async function requireOnlyTreeIsChecked(call: Call, root: string): Promise<void> {
  const [file] = await changesOutsideTree(call, root);
  if (file === undefined) return;
  throw cannotLand(
    `${file} has changes that the check would see, but that would not land.`,
    'It is in a submodule, or marked skip-worktree or assume-unchanged. Commit or undo them.',
  );
}

export async function planLanding(
  call: Call,
  checkout: ReviewedCheckout,
  request: LandRequest,
): Promise<Landing> {
  const strategy = strategyOf(request);
  const { repository, worktree } = checkout;
  const root = worktree.path;
  const branch = await requireSettled(call, checkout);
  await requireNoWorkingAgent(call, root);
  const { refs, name: base, commit: baseCommit } = await findBase(call, checkout, branch, strategy);
  if (strategy !== 'pr' && (await isMainBranch(call, repository, refs, branch)))
    throw cannotLand(
      `${branch} is a main branch, which a landing would rewrite or delete.`,
      'Merge it with git.',
    );
  const state = await checkoutState(call, root);
  const head = state.head ?? '';
  // The user may still decline, so no uncommitted file enters the repository's objects yet.
  const { env } = openObjectCache(call, repository);
  const tree = await contentTree(call, root, { state, gitDir: worktree.gitDir, env });
  if (request.tree !== undefined && request.tree !== tree)
    throw changedMeanwhile(`The files in ${root} have changed since you saw the plan`);
  const mergeBase = (await gitValue(call, root, ['merge-base', head, baseCommit])) ?? baseCommit;
  const changed = await changedPaths(call, root, mergeBase, tree, env);
  if (changed.length === 0) throw nothingToLand({ branch, base });

  const uncommitted = tree === (await treeOf(call, root, head)) ? 0 : state.uncommitted.length;
  if (strategy === 'pr') requireGh(call);
  const remote =
    strategy === 'pr' ? await pushRemoteOf(call, repository.main.gitDir, refs, branch) : undefined;
  const baseCheckout = strategy === 'pr' ? undefined : checkoutOfBase(repository, base);
  if (baseCheckout !== undefined) await requireNothingInTheWay(call, baseCheckout, changed);
  const { command: check, warnings } =
    request.check === false ? { command: undefined, warnings: [] } : await declaredCheck(call, checkout);
  if (check) await requireOnlyTreeIsChecked(call, root);
  else if (request.check !== false)
    warnings.push('The project file declares no check, so nothing verifies this change.');
  const keep = strategy === 'pr' || request.keep === true;
  if (!keep)
    warnings.push(...commentWarnings(call, checkout), ...(await dependentWarnings(call, checkout, branch)));
  if (strategy !== 'pr' || uncommitted > 0) await requireIdentity(call, root);

  const messages = (await listCommits(call, root, '--no-merges', `${baseCommit}..${head}`)).map(
    (one) => one.message,
  );
  return {
    checkout,
    root,
    common: repository.main.gitDir,
    branch,
    head,
    tree,
    uncommitted,
    base,
    baseCommit,
    baseCheckout,
    isBehind: mergeBase !== baseCommit,
    ahead: messages.length,
    strategy,
    message:
      request.message?.trim() ??
      (strategy === 'merge' ? mergeMessage(branch, base) : summaryOf(branch, messages)),
    pendingMessage: request.message?.trim() ?? (messages.length === 0 ? branch : `Update ${branch}`),
    check,
    keep,
    remote,
    warnings,
  };
}

function checkStep(call: Call, { check, root, tree, isBehind, strategy }: Landing): string {
  if (!check) return 'Run no check.';
  const hasPassed = (strategy === 'pr' || !isBehind) && knownExitCode(call, root, check, tree) === 0;
  return `${hasPassed ? 'Skip the check, which has passed on these files' : 'Run the check'}: ${check.commands.join(' && ')}`;
}

export function stepsOf(call: Call, landing: Landing): string[] {
  const { root, branch, base, uncommitted, isBehind, ahead, strategy, message, remote, keep } = landing;
  const commits = plural(ahead + Math.sign(uncommitted), 'commit');
  const subject = `"${subjectOf(message)}"`;
  const lastStep: Record<Strategy, string> = {
    squash: `Add the changes to ${base} as one commit, ${subject}.`,
    rebase: `Add ${commits} to ${base}.`,
    merge: `Merge ${commits} into ${base}, as ${subject}.`,
    pr: `Push ${branch} to ${remote}, and open the pull request ${subject} against ${base}.`,
  };
  const bringIn = strategy === 'rebase' ? `Rebase ${branch} onto ${base}.` : `Merge ${base} into ${branch}.`;
  return [
    ...(uncommitted > 0 ? [`Commit ${plural(uncommitted, 'uncommitted file')}.`] : []),
    ...(isBehind && strategy !== 'pr' ? [bringIn] : []),
    checkStep(call, landing),
    lastStep[strategy],
    keep
      ? 'Keep the worktree and its branch.'
      : `Close its terminals, and delete the branch and ${root}, with its ignored files.`,
  ];
}

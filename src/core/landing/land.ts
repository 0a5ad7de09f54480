// The `land` operation. The base moves in one step, to a commit whose tree has passed the check.
import { resolve } from 'node:path';
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { limits } from '../limits.js';
import type { ReviewedCheckout } from '../review/checkout.js';
import { liveTickets, withQueuedLock } from '../store/queues.js';
import { isDirectory, isWithin } from '../system/files.js';
import { throwIfCancelled } from '../system/waiting.js';
import { checkoutState } from '../worktrees/content-tree.js';
import { entryAt } from '../worktrees/copies.js';
import { git } from '../worktrees/git.js';
import { locateGit } from '../worktrees/git-trust.js';
import { forgetLanding } from '../worktrees/record.js';
import { readRepository } from '../worktrees/repository.js';
import { cleanUp } from './clean-up.js';
import { commitOf, isAncestor } from './commits.js';
import { conflictWarnings } from './warnings.js';
import { whileHoldingTerminals } from './held-terminals.js';
import { usersHooks } from './hooks.js';
import { type LandingRecord, readLanding, readLandings, writeLanding } from './landing-record.js';
import { finishInterruptedMove, moveBranch } from './move-branch.js';
import {
  changedMeanwhile,
  checkoutOfBase,
  type Landing,
  type LandRequest,
  planLanding,
  stepsOf,
  type Strategy,
  strategyOf,
} from './plan.js';
import { prepare, type Prepared } from './prepare.js';
import { stoppedBy } from './problems.js';
import { openPullRequest } from './pull-request.js';
import { findLinkedWorktree, workspaceNamesOf } from './target.js';

export interface LandPlan {
  branch: string;
  root: string;
  base: string;
  strategy: Strategy;
  /** The message of the commit or the pull request. Empty if the branch has landed already. */
  message: string;
  /** The worktree's files. Pass it to `land`, which then refuses if they have changed. */
  tree?: string;
  /** What `land` will do, as sentences. */
  steps: string[];
  warnings: string[];
}

export interface LandResult {
  outcome: 'landed' | 'pr_opened';
  /** The base's new commit, or the commit that was pushed. */
  commit: string;
  branch: string;
  base: string;
  /** False with `--no-check`, or if the project declares no check. */
  checked: boolean;
  /** Whether the worktree is gone. */
  removed: boolean;
  /** The pull request's. */
  url?: string;
  warnings: string[];
}

/** The checkout is undefined if an earlier landing has removed it. */
interface Target {
  root: string;
  common: string;
  checkout?: ReviewedCheckout;
}

const LANDED_REF = 'refs/leasemux/landed';
const TURN_MS = 3 * limits.checkMs;

/** Ambiguous names match nothing, unless only one of those landings is unfinished. */
function removedByLanding(call: Call, { workspace, dir = call.cwd }: LandRequest): LandingRecord | undefined {
  const here = locateGit(call, resolve(call.cwd, dir))?.common;
  const isNamed = ({ root, common, branch, workspaces }: LandingRecord) =>
    workspace === undefined
      ? isWithin(root, dir)
      : workspaces.includes(workspace) || (workspace === branch && (common === here || isWithin(root, dir)));
  const matches = readLandings(call).filter(
    (record) => !record.keep && !entryAt(record.root) && isDirectory(record.common) && isNamed(record),
  );
  const unfinished = matches.filter(({ isFinished }) => !isFinished);
  return [unfinished, matches].find(({ length }) => length === 1)?.[0];
}

async function findTarget(call: Call, request: LandRequest): Promise<Target> {
  try {
    const checkout = await findLinkedWorktree(call, request, 'land');
    return { root: checkout.worktree.path, common: checkout.repository.main.gitDir, checkout };
  } catch (error) {
    const record = isFailure(error) && error.code !== 'not_allowed' && removedByLanding(call, request);
    if (!record) throw error;
    return { root: record.root, common: record.common };
  }
}

/** The worktree's earlier landing, if it moved the base and the worktree has nothing newer. */
async function completedLanding(
  call: Call,
  { root, common }: Target,
  request: LandRequest,
): Promise<LandingRecord | undefined> {
  const record = readLanding(call, root);
  if (record?.common !== common || request.pr) return undefined;
  const { base, branch, commit, tip } = record;
  if (!(await isAncestor(call, common, commit, `refs/heads/${base}`))) return undefined;
  const current = await commitOf(call, common, `refs/heads/${branch}`);
  if (!entryAt(root)) return [undefined, commit, tip].includes(current) ? record : undefined;
  const { head, uncommitted } = await checkoutState(call, root);
  const isAsLanded = head === current && (head === commit || head === tip);
  return isAsLanded && uncommitted.length === 0 ? { ...record, keep: request.keep === true } : undefined;
}

const currentCheckout = (call: Call, { root }: Target) => findLinkedWorktree(call, { dir: root }, 'land');

export async function showPlan(call: Call, request: LandRequest): Promise<LandPlan> {
  const strategy = strategyOf(request);
  const target = await findTarget(call, request);
  const completed = await completedLanding(call, target, request);
  if (completed) {
    const { branch, root, base, keep } = completed;
    const steps = [
      `${branch} has landed on ${base} already.`,
      ...(keep ? [] : [`Remove what is left of ${root} and the branch.`]),
    ];
    return { branch, root, base, strategy, message: '', steps, warnings: [] };
  }
  const landing = await planLanding(call, target.checkout ?? (await currentCheckout(call, target)), request);
  const { branch, root, base, message, tree } = landing;
  const warnings = [...(await conflictWarnings(call, landing)), ...landing.warnings];
  return { branch, root, base, strategy, message, tree, steps: stepsOf(call, landing), warnings };
}

/** A squash or a rebase replaces the branch's own commits, and its reflog is deleted with it. */
async function keepInReflog(call: Call, { common, branch, head, baseCommit }: Landing, commit: string) {
  if (await isAncestor(call, common, head, commit)) return;
  const update = (reason: string, target: string) =>
    git(call, common, ['update-ref', '--create-reflog', '-m', reason, LANDED_REF, target]);
  await update(`${branch} before it landed`, head);
  // The ref does not stay on them, so `git log --all` leaves them out, and git expires them in the usual way.
  await update(`the base of ${branch}`, baseCommit);
}

async function moveBase(call: Call, landing: Landing, { tip, commit }: Prepared): Promise<LandingRecord> {
  const { root, common, branch, base, baseCommit, check, keep } = landing;
  const workspaces = workspaceNamesOf(call, root);
  const checked = check !== undefined;
  await keepInReflog(call, landing, commit);
  throwIfCancelled(call.signal);
  const record = writeLanding(call, {
    root,
    common,
    workspaces,
    branch,
    tip,
    base,
    commit,
    checked,
    keep,
    time: Date.now(),
  });
  const moved = await moveBranch(call, {
    common,
    branch: base,
    from: baseCommit,
    to: commit,
    // The user may have switched branches during the check.
    checkout: checkoutOfBase(await readRepository(call, common), base),
    reason: `lmx land: ${branch}`,
    hooks: await usersHooks(call, landing),
  });
  if (moved.outcome === 'moved') return record;
  forgetLanding(call, root);
  throw moved.outcome === 'refused'
    ? stoppedBy(call, landing, {
        kind: 'hook',
        command: 'reference-transaction',
        exitCode: 1,
        output: moved.output,
      })
    : changedMeanwhile(`${base} moved during the landing, so the result is not what was checked`);
}

async function finish(call: Call, record: LandingRecord, earlier: string[]): Promise<LandResult> {
  const { commit, branch, base, checked } = record;
  const { removed, warnings } = await cleanUp(call, record);
  return { outcome: 'landed', commit, branch, base, checked, removed, warnings: [...earlier, ...warnings] };
}

async function landInTurn(call: Call, target: Target, request: LandRequest): Promise<LandResult> {
  await finishInterruptedMove(call, target.common);
  const completed = await completedLanding(call, target, request);
  if (completed) return finish(call, completed, [`${completed.branch} had landed already.`]);

  const landing = await planLanding(call, await currentCheckout(call, target), request);
  const prepared = await prepare(call, landing);
  const { branch, base, check, remote, warnings } = landing;
  if (remote === undefined) return finish(call, await moveBase(call, landing, prepared), warnings);
  const { commit } = prepared;
  const url = await openPullRequest(call, landing, remote, commit);
  return {
    outcome: 'pr_opened',
    commit,
    branch,
    base,
    checked: check !== undefined,
    removed: false,
    url,
    warnings,
  };
}

export async function land(caller: Call, request: LandRequest): Promise<LandResult> {
  strategyOf(request);
  const target = await findTarget(caller, request);
  const { root, common } = target;
  // The current directory may be the one that is deleted.
  const call = { ...caller, cwd: common };
  call.note({ detail: root });
  const queue = `lock landing ${common}`;
  const timeoutMessage = () =>
    `Another landing has been running in ${common} for ${formatDuration(TURN_MS)}.`;
  if (liveTickets(call.store, queue).length > 0) call.onProgress?.('Waiting for another landing');
  const result = await withQueuedLock(call, { queue, timeoutMs: TURN_MS, timeoutMessage }, () =>
    whileHoldingTerminals(call, root, () => landInTurn(call, target, request)),
  );
  call.note({ terminal: null, fence: null, detail: `${result.branch} onto ${result.base}` });
  return result;
}

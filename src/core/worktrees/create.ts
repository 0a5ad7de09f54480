// Creates a worktree with git, or finds the existing one.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { projectFileNames } from '../config/file-names.js';
import { projectFile } from '../config/schema.js';
import { decodeUserText } from '../config/user-text.js';
import { readYaml } from '../config/yaml-reader.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isNestedBranch } from '../format/branch-name.js';
import { limits } from '../limits.js';
import { isDirectory, readIfPossible } from '../system/files.js';
import { identify, isProvenDead, pidOf } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { recordBase, recordedRef } from './base.js';
import { type BranchPlan, checkBranchName, localName, planBranch, readRefs, type Refs } from './branch.js';
import { entryAt } from './copies.js';
import { git, gitLine, uncommitted } from './git.js';
import { candidatePaths, surroundingsOf } from './location.js';
import {
  forgetLanding,
  type BranchStart,
  pendingSteps,
  type PendingSteps,
  readRecord,
  removeRecord,
  updatePending,
  writeRecord,
} from './record.js';
import { findWorktree, operationIn, readRepository, type Worktree, withWorktreeLock } from './repository.js';
import { checkRemovable, deleteWorktree } from './safe-delete.js';
import type { StartPoint } from './start-point.js';

export interface WorktreeRequest {
  branch: string;
  /** A directory in the repository. */
  cwd: string;
  /** Where a new branch starts. Undefined in a repository without commits. */
  base: StartPoint | undefined;
  isBaseNamed?: boolean;
  /** The checkout to copy from. */
  source: string;
  /** The package of a monorepo that it was added from. */
  folder?: string;
  copy: string[];
  setup: string[];
  agent?: PendingSteps['agent'];
  /** Do not read the branch's project file. */
  plain: boolean;
  /** The lead that wants it for an agent. The branch must then be new, or in a worktree that this lead created. */
  lead?: string;
}

export interface EnsuredWorktree extends BranchStart {
  path: string;
  branch: string;
  warnings: string[];
}

const noStart = { base: null, baseCommit: null };

async function waitForInterruptedGit(call: Call, path: string): Promise<void> {
  const running = pendingSteps(call, path).checkout?.git;
  if (!running) return;
  if (await pollFor(() => isProvenDead(running), { timeoutMs: limits.gitCommandMs, signal: call.signal }))
    return;
  throw new LeasemuxError(
    'timeout',
    `git (pid ${pidOf(running)}) is still checking out ${path}.`,
    'Wait for it or kill it, then retry.',
  );
}

/** Completes a checkout whose git process was killed. Never overwrites an existing file. Returns warnings. */
export async function finishCheckout(call: Call, path: string): Promise<string[]> {
  const record = readRecord(call, path);
  if (!record?.pending.checkout) return [];
  await waitForInterruptedGit(call, path);
  const gitDir = await gitLine(call, path, ['rev-parse', '--absolute-git-dir']);
  const lock = join(gitDir, 'locked');
  // git keeps this lock until the files and the index are written.
  const isPartial = readIfPossible(lock)?.trim() === 'initializing' || !existsSync(join(gitDir, 'index'));
  if (isPartial) {
    rmSync(join(gitDir, 'index.lock'), { force: true });
    await git(call, path, ['symbolic-ref', 'HEAD', `refs/heads/${record.branch}`]);
    await git(call, path, ['read-tree', 'HEAD']);
    const input = await git(call, path, ['ls-files', '-z', '--deleted']);
    await git(call, path, ['checkout-index', '--index', '-z', '--stdin'], { input });
    rmSync(lock, { force: true });
  }
  updatePending(call, path, { checkout: undefined });
  const [changed] = isPartial ? await uncommitted(call, path, 'normal') : [];
  return changed ? [`The checkout was interrupted, and ${changed} may be incomplete. Run: git status`] : [];
}

function startOf({ cwd, base }: WorktreeRequest, refs: Refs, plan: BranchPlan): BranchStart {
  if (plan.kind === 'local') return noStart;
  const nested = [...refs.commits.keys()].find((ref) => isNestedBranch(ref, `refs/heads/${plan.name}`));
  if (nested)
    throw new LeasemuxError(
      'bad_input',
      `git cannot have both a branch ${plan.name} and the branch ${nested.replace('refs/heads/', '')}.`,
      'Choose another name.',
    );
  if (plan.kind === 'remote') return { base: plan.remoteBranch, baseCommit: plan.commit };
  if (base) return { base: base.name, baseCommit: base.commit };
  throw new LeasemuxError(
    'workspace_unavailable',
    `${cwd} has no commit to start a branch from.`,
    'Commit first.',
  );
}

/** Plans the start of a branch that is about to be checked out. Throws if it cannot be. */
async function checkedStart(
  call: Call,
  request: WorktreeRequest,
  refs: Refs,
  plan: BranchPlan,
): Promise<BranchStart> {
  const start = startOf(request, refs, plan);
  if (!request.plain)
    await checkProjectFile(
      call,
      request.cwd,
      start.baseCommit ?? `refs/heads/${plan.name}`,
      start.base ?? plan.name,
    );
  return start;
}

/** The checks of `ensureWorktree`, for a caller that creates several worktrees and must not stop halfway. */
export async function checkWorktree(call: Call, request: WorktreeRequest, refs: Refs): Promise<void> {
  await checkBranchName(call, request.cwd, request.branch);
  await checkedStart(call, request, refs, planBranch(refs, request.branch));
}

/** A branch that already existed keeps its base, unless the user names another. Returns warnings. */
async function saveBase(
  call: Call,
  { cwd, base, isBaseNamed }: WorktreeRequest,
  plan: BranchPlan,
): Promise<string[]> {
  if (base?.ref === undefined || base.ref === `refs/heads/${plan.name}`) return [];
  const earlier = plan.kind === 'local' ? await recordedRef(call, cwd, plan.name) : undefined;
  if (earlier === base.ref || (earlier !== undefined && !isBaseNamed)) return [];
  await recordBase(call, cwd, plan.name, base.ref);
  return isBaseNamed && plan.kind !== 'new'
    ? [`The branch ${plan.name} already exists, and keeps its commits. Its base is now ${base.name}.`]
    : [];
}

/** An interrupted `add` never reported its branch's base, so the retry reports it. */
function unreportedStart(call: Call, path: string): BranchStart {
  const record = readRecord(call, path);
  return record && Object.keys(record.pending).length > 0 ? record.start : noStart;
}

/** Validates the branch's own project file, since the workspace will be opened with it. */
async function checkProjectFile(call: Call, cwd: string, revision: string, label: string): Promise<void> {
  for (const name of projectFileNames) {
    const entry = await git(call, cwd, ['ls-tree', '--full-tree', revision, '--', name]);
    if (entry === '') continue;
    // A symlink's target is known only in a checkout.
    if (!entry.startsWith('100')) return;
    const blob = await git(call, cwd, ['cat-file', 'blob', `${revision}:${name}`], { encoding: 'latin1' });
    const file = `${label}:${name}`;
    await readYaml(file, decodeUserText(Buffer.from(blob, 'latin1'), file), projectFile);
    return;
  }
}

function checkoutArguments(plan: BranchPlan, { baseCommit }: BranchStart, path: string): string[] {
  if (plan.kind === 'local') return ['--', path, plan.name];
  if (plan.kind === 'new') return ['--no-track', '-b', plan.name, '--', path, baseCommit ?? 'HEAD'];
  return ['--track', '-b', plan.name, '--', path, `refs/remotes/${plan.remoteBranch}`];
}

async function create(
  call: Call,
  request: WorktreeRequest,
  plan: BranchPlan,
  start: BranchStart,
  path: string,
): Promise<void> {
  const { cwd, source, folder, copy, setup, agent, lead } = request;
  forgetLanding(call, path);
  // The record is written first, so that a retry always knows which steps remain.
  writeRecord(call, path, {
    branch: plan.name,
    start,
    source,
    folder,
    declared: copy,
    copied: [],
    lead,
    pending: { checkout: {}, copy: true, agent, ...(setup.length > 0 && { setup: { commands: setup } }) },
  });
  const onSpawn = (pid: number) =>
    updatePending(call, path, { checkout: { git: identify(pid) ?? undefined } });
  try {
    // --quiet, because if lmx is killed, git's next write to the closed pipe would kill git too.
    await git(call, cwd, ['worktree', 'add', '--quiet', ...checkoutArguments(plan, start, path)], {
      onSpawn,
    });
  } catch (error) {
    // A failing post-checkout hook leaves a worktree, which the retry finishes.
    if (!isDirectory(path)) removeRecord(call, path);
    throw error;
  }
  updatePending(call, path, { checkout: undefined });
}

/** git leaves them empty, and filling them may need the network. */
function submoduleWarnings(path: string, setup: readonly string[]): string[] {
  return entryAt(join(path, '.gitmodules')) && !setup.some((line) => line.includes('submodule'))
    ? [
        'The submodules are not checked out. Run this there, or add it to worktree.setup: git submodule update --init',
      ]
    : [];
}

function stateWarnings({ path, gitDir, branch }: Worktree, wanted: string): string[] {
  const operation = operationIn(gitDir);
  if (operation) return [`${path} is in the middle of a git ${operation}.`];
  return branch === undefined
    ? [`${path} has a detached HEAD. To return to the branch, run: git switch ${wanted}`]
    : [];
}

/** Finds a branch's worktree, or creates it. The steps after the checkout are left pending in its record. */
export async function ensureWorktree(call: Call, request: WorktreeRequest): Promise<EnsuredWorktree> {
  const { cwd } = request;
  const { main } = await readRepository(call, cwd);
  return withWorktreeLock(call, main.gitDir, async () => {
    const branch = localName(await readRefs(call, cwd), request.branch);
    await checkBranchName(call, cwd, branch);
    const [usual, suffixed] = candidatePaths(await surroundingsOf(call, main), branch);
    for (const path of [usual, suffixed]) await waitForInterruptedGit(call, path);

    const refs = await readRefs(call, cwd);
    const plan = planBranch(refs, request.branch);
    const warnings = plan.kind === 'local' && plan.warning ? [plan.warning] : [];
    const repository = await readRepository(call, cwd);
    const existing = findWorktree(call, repository, branch);
    // Another branch may hold someone's work, or files that the setup must not run.
    const isTaken =
      plan.kind !== 'new' && !(existing && readRecord(call, existing.path)?.lead === request.lead);
    if (request.lead !== undefined && isTaken)
      throw new LeasemuxError(
        'not_allowed',
        `The branch ${branch} already exists.`,
        'Choose a new branch name.',
      );
    if (existing && isDirectory(existing.path)) {
      if (request.isBaseNamed) warnings.push(...(await saveBase(call, request, plan)));
      return {
        ...unreportedStart(call, existing.path),
        path: existing.path,
        branch,
        warnings: [...warnings, ...stateWarnings(existing, branch)],
      };
    }

    const start = await checkedStart(call, request, refs, plan);
    // Its folder was deleted manually, but git may still hold commits for it.
    if (existing) await deleteWorktree(call, repository, await checkRemovable(call, repository, existing));
    const path = [usual, suffixed].find((candidate) => !entryAt(candidate));
    if (!path)
      throw new LeasemuxError(
        'workspace_conflict',
        `${usual} and ${suffixed} both exist.`,
        'Move one of them.',
      );
    // Before the checkout, so that an interrupted one has its base too.
    warnings.push(...(await saveBase(call, request, plan)));
    await create(call, request, plan, start, path);
    return { ...start, path, branch, warnings: [...warnings, ...submoduleWarnings(path, request.setup)] };
  });
}

// Moves a branch, together with its checkout if it has one. One script does both, and outlives us if we are killed.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { plural, shellLine, shellWord } from '../format/text.js';
import { limits } from '../limits.js';
import { parentsOf } from '../review/conflicts.js';
import { runInBackground } from '../system/background.js';
import { isDirectory, isFile } from '../system/files.js';
import { identify, isProvenDead, type ProcessIdentity } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { readJson, stateFile, writeJson } from '../workspaces/state-files.js';
import { entryAt } from '../worktrees/copies.js';
import { gitCommand, gitFailed, gitValue, tryGit, uncommitted } from '../worktrees/git.js';
import { changedPaths, commitOf } from './commits.js';

export interface BranchMove {
  /** The git folder that all worktrees share. */
  common: string;
  branch: string;
  from: string;
  to: string;
  checkout: string | undefined;
  /** For the reflog. */
  reason: string;
  /** The folder of the user's hooks, if their reference-transaction hook has a say. */
  hooks?: string;
}

export type MoveOutcome =
  { outcome: 'moved' } | { outcome: 'moved_by_others' } | { outcome: 'refused'; output: string };

const REF_NOT_MOVED = 10;

const recordFile = (context: Context, common: string) => stateFile(context, 'branch-moves', common);
const statusFile = (context: Context, common: string) => `${recordFile(context, common)}.status`;

/** The uncommitted paths that writing `changed` would destroy. A folder that git lists as a whole ends with a slash. */
function pathsInTheWay(
  changed: readonly string[],
  dirty: readonly string[],
  exists: (path: string) => boolean,
): string[] {
  const [written, own] = [new Set(changed), new Set(dirty)];
  const replaced = dirty.filter((path) => [path, ...parentsOf(path)].some((one) => written.has(one)));
  const covered = changed.flatMap((path) =>
    parentsOf(path).flatMap((parent) => {
      if (own.has(parent)) return parent;
      return own.has(`${parent}/`) && exists(path) ? path : [];
    }),
  );
  return [...new Set([...replaced, ...covered])];
}

/** Ignored files count too, because git overwrites them without asking. */
export async function requireNothingInTheWay(
  context: Context,
  checkout: string,
  changed: readonly string[],
): Promise<void> {
  const dirty = await uncommitted(context, checkout, 'all', '--ignored=matching');
  const files = pathsInTheWay(changed, dirty, (path) => entryAt(join(checkout, path)) !== undefined);
  if (files.length === 0) return;
  throw new LeasemuxError(
    'base_dirty',
    `Landing would overwrite ${plural(files.length, 'uncommitted file')} in ${checkout}, such as ${files[0]}.`,
    'Nothing was landed. Commit, stash or move them, and land again.',
    { files },
  );
}

const updateFiles = ({ from, to }: BranchMove) => ['read-tree', '-m', '-u', from, to];

/** read-tree takes a file whose time has changed for an edited one. */
const refreshIndex = (context: Context, checkout: string) =>
  tryGit(context, checkout, ['update-index', '-q', '--ignore-submodules', '--refresh']);

const cannotUpdate = (checkout: string, output: string) =>
  new LeasemuxError(
    'base_dirty',
    `git cannot update the files in ${checkout}: ${output.trim()}`,
    'Nothing was landed. Fix that, and land again.',
  );

async function scriptFor(context: Context, move: BranchMove) {
  const { common, branch, from, to, checkout, reason, hooks } = move;
  const updateRef = (target: string, expected: string, options = {}) =>
    gitCommand(
      context,
      common,
      ['-C', common, 'update-ref', '-m', reason, `refs/heads/${branch}`, target, expected],
      options,
    );
  const forward = await updateRef(to, from, { hooks });
  const moveRef = `LC_ALL=C ${shellLine(forward.argv)} || exit ${REF_NOT_MOVED}`;
  if (checkout === undefined) return { script: moveRef, env: forward.env };
  const files = await gitCommand(context, checkout, updateFiles(move));
  const back = await updateRef(from, to);
  const moveFiles = `${shellLine(files.argv)} || { ${shellLine(back.argv)}; exit 1; }`;
  return { script: `${moveRef}\n${moveFiles}`, env: files.env };
}

/** Moves the branch only if it is still at `from`. Needs the repository's landing lock. */
export async function moveBranch(context: Context, move: BranchMove): Promise<MoveOutcome> {
  const { common, branch, from, to, checkout } = move;
  const hasMoved = async () => (await commitOf(context, common, `refs/heads/${branch}`)) !== from;
  if (await hasMoved()) return { outcome: 'moved_by_others' };
  if (checkout !== undefined) {
    await requireNothingInTheWay(context, checkout, await changedPaths(context, common, from, to));
    await refreshIndex(context, checkout);
    const { status, stderr } = await tryGit(context, checkout, [...updateFiles(move), '--dry-run']);
    if (status !== 0) throw cannotUpdate(checkout, stderr);
  }
  const { script, env } = await scriptFor(context, move);
  rmSync(statusFile(context, common), { force: true });
  const { status, output } = await runInBackground(['/bin/sh', '-c', script], {
    cwd: checkout ?? common,
    env,
    timeoutMs: limits.gitCommandMs,
    statusPath: statusFile(context, common),
    beforeStart: (pid) => writeJson(recordFile(context, common), { ...move, process: identify(pid) }),
  });
  const wasKilled = status === null || status > 128;
  if (wasKilled)
    throw new LeasemuxError(
      'outcome_unknown',
      `git was stopped while it moved ${branch}.`,
      'Land again to finish.',
    );
  rmSync(recordFile(context, common));
  if (status === 0) return { outcome: 'moved' };
  if (status !== REF_NOT_MOVED) throw cannotUpdate(checkout ?? common, output);
  if (await hasMoved()) return { outcome: 'moved_by_others' };
  if (output.includes('aborted by hook')) return { outcome: 'refused', output: output.trim() };
  throw gitFailed(common, { status, stderr: output });
}

/** Waits for the script of a landing that was killed. If the script was killed too, does what it left undone. */
export async function finishInterruptedMove(context: Context, common: string): Promise<void> {
  const move = readJson<BranchMove & { process: ProcessIdentity | null }>(recordFile(context, common));
  if (!move) return;
  const { branch, to, checkout, process } = move;
  const hasEnded = () => process === null || isProvenDead(process) || isFile(statusFile(context, common));
  if (!(await pollFor(hasEnded, { timeoutMs: limits.gitCommandMs })))
    throw new LeasemuxError('timeout', `An earlier landing is still moving ${branch}.`, 'Try again later.');
  const mayLagBehind =
    checkout !== undefined &&
    isDirectory(checkout) &&
    readJson(statusFile(context, common)) !== 0 &&
    (await gitValue(context, checkout, ['symbolic-ref', '--quiet', 'HEAD'])) === `refs/heads/${branch}` &&
    (await commitOf(context, checkout, 'HEAD')) === to;
  if (mayLagBehind) {
    await refreshIndex(context, checkout);
    const { status, stderr } = await tryGit(context, checkout, updateFiles(move));
    if (status !== 0)
      throw new LeasemuxError(
        'base_dirty',
        `An interrupted landing moved ${branch}, and git cannot update its files in ${checkout}: ${stderr.trim()}`,
        `Fix that, and land again. To replace a file with the landed one, run: git -C ${shellWord(checkout)} checkout HEAD -- FILE`,
      );
  }
  rmSync(recordFile(context, common));
}

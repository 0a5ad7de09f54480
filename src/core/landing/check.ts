// Runs the project's check in a worktree, and records its exit code with the tree that it ran on.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { limits } from '../limits.js';
import { type CheckoutRef, findCheckout, type ReviewedCheckout } from '../review/checkout.js';
import { openObjectCache } from '../review/objects.js';
import { withQueuedLock } from '../store/queues.js';
import { ownIdentity } from '../system/identity.js';
import { PERSON } from '../types.js';
import { contentTree } from '../worktrees/content-tree.js';
import { changesOutsideTree } from '../worktrees/contents.js';
import {
  type CheckCommand,
  type CheckRun,
  readCheckRecord,
  updateCheckRecord,
} from '../worktrees/check-record.js';
import { setupProgram } from '../worktrees/setup.js';
import { declaredCheck } from './check-command.js';
import { runJob } from './job.js';

export interface CheckResult {
  state: 'passed' | 'failed';
  exitCode: number;
  /** The git tree of the files when the check started, including uncommitted and untracked ones. */
  tree: string;
  /** The end of its output. */
  output: string;
  /** The terminal in which it ran. */
  terminal: string;
  /** The files differed from `tree` while it ran, so `land` does not accept the result. */
  stale: boolean;
  warnings: string[];
}

/** One check runs in a worktree at a time. */
export function withCheckLock<T>(call: Call, path: string, work: () => Promise<T>): Promise<T> {
  const timeoutMessage = () =>
    `Another check has been running in ${path} for ${formatDuration(limits.checkMs)}.`;
  return withQueuedLock(
    call,
    { queue: `lock check ${path}`, timeoutMs: limits.checkMs, timeoutMessage },
    work,
  );
}

/** The exit code of this check on this tree, if it is known. An agent's run does not count: it chose the environment. */
export function knownExitCode(
  call: Call,
  path: string,
  command: CheckCommand,
  tree: string,
): number | undefined {
  const { run } = readCheckRecord(call, path);
  const applies =
    run?.tree === tree &&
    run.actor === PERSON &&
    !run.wasDisturbed &&
    isDeepStrictEqual([run.commands, run.folder], [command.commands, command.folder]);
  return applies ? run.exitCode : undefined;
}

function staleWarnings(hasChanged: boolean, [outsideTree]: readonly string[]): string[] {
  if (outsideTree !== undefined)
    return [`The result is stale, because ${outsideTree} has changes that git would not commit.`];
  return hasChanged
    ? [
        'The result is stale, because files changed while the check ran. If it writes them, add them to .gitignore.',
      ]
    : [];
}

/** A check commits nothing, so uncommitted files stay out of the repository's objects. */
export const treeToCheck = (call: Call, { repository, worktree }: ReviewedCheckout) =>
  contentTree(call, worktree.path, { env: openObjectCache(call, repository).env });

/** Call it with the check lock held. */
export async function runCheck(
  call: Call,
  checkout: ReviewedCheckout,
  command: CheckCommand,
  { isAutomatic = false } = {},
): Promise<CheckResult> {
  const { path } = checkout.worktree;
  const outsideTree = await changesOutsideTree(call, path);
  const tree = await treeToCheck(call, checkout);
  const before = readCheckRecord(call, path).run;
  const run: CheckRun = { ...command, tree, actor: call.actor, runner: ownIdentity() };
  updateCheckRecord(call, path, { run });
  try {
    const { terminal, exitCode, output } = await runJob(call, checkout, {
      name: 'check',
      // With a terminal as its input, a test runner may go on watching for changes.
      argv: setupProgram(command.commands, call.env, 'exec </dev/null'),
      folder: command.folder,
      inSessionEnvironment: isAutomatic,
    });
    outsideTree.push(...(await changesOutsideTree(call, path)));
    const warnings = staleWarnings((await treeToCheck(call, checkout)) !== tree, outsideTree);
    const stale = warnings.length > 0;
    updateCheckRecord(call, path, {
      run: { ...run, exitCode, wasDisturbed: stale },
      problem:
        exitCode === 0
          ? undefined
          : { kind: 'check', command: command.commands.join(' && '), exitCode, output },
    });
    const state = exitCode === 0 ? 'passed' : 'failed';
    return { state, exitCode, tree, output, terminal: terminal.address, stale, warnings };
  } catch (error) {
    // The record is gone if the worktree was discarded meanwhile.
    if (readCheckRecord(call, path).run) updateCheckRecord(call, path, { run: before });
    throw error;
  }
}

export async function check(call: Call, input: CheckoutRef): Promise<CheckResult> {
  const checkout = await findCheckout(call, input);
  const { path } = checkout.worktree;
  const { command, warnings } = await declaredCheck(call, checkout);
  if (!command)
    throw new LeasemuxError(
      'not_found',
      [`No trusted project file declares a check for ${path}.`, ...warnings].join(' '),
      'Add a line such as "check: npm test" to .leasemux.yaml, then run: lmx trust',
    );
  const result = await withCheckLock(call, path, () => runCheck(call, checkout, command));
  call.note({ terminal: result.terminal, outcome: result.state });
  return { ...result, warnings: [...warnings, ...result.warnings] };
}

// A terminal's output stays out of the store.
check.toStore = (result: CheckResult): CheckResult => ({ ...result, output: '' });

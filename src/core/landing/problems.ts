// The errors that a worktree's agent can be asked to fix.
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { plural, shellWord } from '../format/text.js';
import { type Problem, updateCheckRecord } from '../worktrees/check-record.js';

const LINES_SHOWN = 15;
const FILES_SHOWN = 5;

export function conflictMessage(base: string, files: readonly string[]): string {
  const others = files.length > FILES_SHOWN ? ` and ${plural(files.length - FILES_SHOWN, 'other file')}` : '';
  return `The branch conflicts with ${base} in ${files.slice(0, FILES_SHOWN).join(', ')}${others}.`;
}

function errorFor(problem: Problem, hint: string): LeasemuxError {
  if (problem.kind === 'conflict') {
    const { base, files } = problem;
    return new LeasemuxError('merge_conflict', conflictMessage(base, files), hint, { files });
  }
  const { kind, command, exitCode, output } = problem;
  const subject = kind === 'check' ? 'The check' : `The git hook ${command}`;
  const ending = output ? `:\n${output.split('\n').slice(-LINES_SHOWN).join('\n')}` : '.';
  return new LeasemuxError(
    kind === 'check' ? 'check_failed' : 'hook_refused',
    `${subject} failed with status ${exitCode}${ending}`,
    hint,
    { exitCode, output },
  );
}

/** Records the problem for `worktree fix`, and returns the error to throw. */
export function stoppedBy(
  context: Context,
  { root, branch }: { root: string; branch: string },
  problem: Problem,
): LeasemuxError {
  updateCheckRecord(context, root, { problem });
  const hint = `Nothing was landed. To ask the agent to fix it, run: lmx worktree fix ${shellWord(branch)}`;
  return errorFor(problem, hint).with({ root, fixable: true });
}

// Asks a worktree's agent to fix what failed its check or stopped its landing.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { printable, printableLines, shellWord } from '../format/text.js';
import { type CheckoutRef, findCheckout } from '../review/checkout.js';
import { onlyAgentIn } from '../review/only-agent.js';
import { type SendResult, sendWhenIdle } from '../workspaces/queue/add.js';
import { activeTerminal, resolveTarget } from '../workspaces/resolve.js';
import { type Problem, readCheckRecord } from '../worktrees/check-record.js';
import { closeJob } from './job.js';

export interface FixRequest extends SendResult {
  /** The agent's terminal. */
  terminal: string;
  problem: Problem['kind'];
}

const FILES_NAMED = 50;

/** The last line is fixed, because an agent's editor completes a final @name, and continues after a backslash. */
function fixPrompt(problem: Problem): string {
  if (problem.kind === 'conflict') {
    const { base, files, rebases } = problem;
    const others = files.length > FILES_NAMED ? [`and ${files.length - FILES_NAMED} more`] : [];
    return [
      `Your branch conflicts with ${printable(base)} in these files:`,
      [...files.slice(0, FILES_NAMED).map(printable), ...others].join('\n'),
      `Run "git ${rebases ? 'rebase' : 'merge'} ${shellWord(base)}", resolve the conflicts, and commit the result.`,
    ].join('\n\n');
  }
  const { kind, command, exitCode, output } = problem;
  const subject = kind === 'check' ? `The project's check (${command})` : `The git hook ${command}`;
  return [
    `${printable(subject)} failed with exit status ${exitCode}. Its output ends with:`,
    printableLines(output),
    'Please fix the cause.',
  ].join('\n\n');
}

export async function askToFix(call: Call, input: CheckoutRef & { to?: string }): Promise<FixRequest> {
  const checkout = await findCheckout(call, input);
  const { problem } = readCheckRecord(call, checkout.worktree.path);
  if (!problem)
    throw new LeasemuxError(
      'not_found',
      `No failed check, conflict or hook is recorded for ${checkout.worktree.path}.`,
      'Run lmx check or lmx land first.',
    );
  const terminal =
    input.to === undefined
      ? (await onlyAgentIn(call, checkout)).address
      : activeTerminal(await resolveTarget(call, { target: input.to })).address;
  const sent = await sendWhenIdle(call, { target: terminal, text: fixPrompt(problem) });
  if (sent.outcome !== 'unconfirmed' && sent.outcome !== 'typed') {
    // The agent has the output now, so the failure leaves the Inbox.
    for (const job of checkout.workspaces.flatMap(({ terminals }) => terminals))
      if (job.record?.check && job.exited && job.exitCode !== 0) await closeJob(call, job);
  }
  call.note({ terminal });
  return { ...sent, terminal, problem: problem.kind };
}

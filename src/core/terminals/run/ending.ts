import type { Failure } from '../../run-failures.js';
import { orUnknown } from '../../system/processes.js';
import { hasSuspendedJob, originOf } from './origin.js';

export interface RunEnd {
  /** Null with no `failure` if the recording stopped before the command did. Never 0 if `failure` is set. */
  exitCode: number | null;
  shellExited: boolean;
  failure?: Failure;
  /** The output was read from the screen, and its start was no longer in the scrollback. */
  lostStart?: boolean;
}

export const recordingInterrupted: RunEnd = { exitCode: null, shellExited: false };

export function failed(failure: Failure, exitCode: number | null = null): RunEnd {
  const shellExited = failure !== 'suspended' && failure !== 'status_lost';
  return { exitCode: exitCode || null, shellExited, failure };
}

export const suspended = () =>
  failed('suspended', 128 + process.getBuiltinModule('node:os').constants.signals.SIGTSTP);

/** Whether no later observation can change this result. */
export const isFinal = (end: RunEnd) =>
  end.failure !== undefined || (end.exitCode !== null && !end.shellExited);

/** Returns the end that the shell reported, or a `suspended` failure if the command was only stopped. */
export function unlessSuspended(directory: string, end: RunEnd): RunEnd {
  const origin = originOf(directory);
  if (!origin?.shell || origin.jobs === 'none' || end.exitCode === null || end.shellExited) return end;
  const { shell, jobs, time, stoppedBefore } = origin;
  const isSuspended = orUnknown(() =>
    jobs === 'any' ? hasSuspendedJob(shell.pid, 0) : hasSuspendedJob(shell.pid, time, stoppedBefore),
  );
  // If the jobs cannot be listed, the shell's report is all that was observed.
  if (isSuspended !== true) return end;
  return { ...end, ...suspended(), ...(end.exitCode > 128 && { exitCode: end.exitCode }) };
}

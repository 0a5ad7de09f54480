import { constants } from 'node:os';
import type { Failure } from '../../run-failures.js';
import { hasSuspendedJob, originOf } from './origin.js';

export interface RunEnd {
  /** Null without a failure if the recording stopped before the command did. Never 0 with a failure. */
  exitCode: number | null;
  shellExited: boolean;
  failure?: Failure;
  /** The output came from the screen, and its start had left the history. */
  lostStart?: boolean;
}

export const cutOff: RunEnd = { exitCode: null, shellExited: false };

export function failed(failure: Failure, exitCode: number | null = null): RunEnd {
  const shellExited = failure !== 'suspended' && failure !== 'status_lost';
  return { exitCode: exitCode || null, shellExited, failure };
}

export const suspended = () => failed('suspended', 128 + constants.signals.SIGTSTP);

/** Whether nothing that is seen later can change it. */
export const isFinal = (end: RunEnd) =>
  end.failure !== undefined || (end.exitCode !== null && !end.shellExited);

/** The end that a shell has just reported, unless it only went on after a suspension. */
export function unlessSuspended(directory: string, end: RunEnd): RunEnd {
  const origin = originOf(directory);
  if (!origin?.shell || origin.jobs === 'none' || end.exitCode === null || end.shellExited) return end;
  if (!hasSuspendedJob(origin.shell.pid, origin.jobs === 'any' ? 0 : origin.time)) return end;
  return { ...end, ...suspended(), ...(end.exitCode > 128 && { exitCode: end.exitCode }) };
}

import { LeasemuxError } from './errors.js';

/** The reasons why a command can be left without an exit code. */
export const failures = {
  terminal_closed: 'The terminal closed before the command ended.',
  terminal_replaced: 'The terminal was respawned before the command ended.',
  shell_killed: "The shell exited without reporting the command's exit code.",
  shell_replaced: 'The shell was replaced by exec, so it cannot report an exit code.',
  suspended: 'The command was suspended, and has not ended.',
  status_lost: 'The command ended, but its exit code was not recorded.',
} as const;

export type Failure = keyof typeof failures;

export function noExitCode(failure: Failure, details: object): LeasemuxError {
  const hasExited = ['terminal_closed', 'terminal_replaced', 'shell_killed'].includes(failure);
  return new LeasemuxError(
    hasExited ? 'terminal_exited' : 'outcome_unknown',
    failures[failure],
    failure === 'suspended' ? 'Resume it by running fg there.' : 'Check what it did before you run it again.',
    { ...details, failure },
  );
}

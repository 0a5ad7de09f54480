/** Every error code, with the exit status that the CLI gives it. */
export const exitStatuses = {
  internal: 1,
  tmux_unavailable: 1,
  store_unavailable: 1,
  processes_unavailable: 1,
  workspace_unavailable: 1,
  workspace_conflict: 1,
  session_conflict: 1,
  workspace_creation_failed: 1,
  workspace_cleanup_unproven: 1,
  workspace_resource_changed: 1,
  instance_mismatch: 1,
  operation_capacity: 1,
  outcome_unknown: 1,
  launch_failed: 1,
  terminal_exited: 1,
  sandbox_unavailable: 1,
  host_unreachable: 1,
  cancelled: 1,
  bad_input: 2,
  ambiguous_target: 2,
  too_large: 2,
  line_too_long: 2,
  operation_conflict: 2,
  config_invalid: 2,
  not_found: 3,
  lease_held: 4,
  lease_lost: 4,
  lease_unreconciled: 4,
  terminal_starting: 4,
  terminal_busy: 4,
  person_typing: 4,
  draft_present: 4,
  agent_blocked: 4,
  not_allowed: 4,
  command_denied: 4,
  approval_required: 4,
  profile_in_use: 4,
  config_untrusted: 4,
  merge_conflict: 4,
  check_failed: 4,
  hook_refused: 4,
  base_dirty: 4,
  timeout: 124,
} as const;

export type ErrorCode = keyof typeof exitStatuses;

/** What each code means. The reference is generated from this table. */
export const errorMeanings: Record<ErrorCode, string> = {
  internal: 'An unexpected error. Set `LEASEMUX_DEBUG=1` to see the stack trace.',
  tmux_unavailable: 'tmux is missing, too old or not responding.',
  store_unavailable: 'The state database cannot be opened or written.',
  processes_unavailable:
    'The system could not report on a process: `ps` failed, timed out or could not start.',
  workspace_unavailable: 'The directory, repository or session of the workspace cannot be used.',
  workspace_conflict: 'Every path that a new worktree could use already exists.',
  session_conflict: 'Every session name that the workspace could use is taken by another session.',
  workspace_creation_failed: 'The workspace could not be opened.',
  workspace_cleanup_unproven: 'Opening the workspace failed, and its partly built session may still exist.',
  workspace_resource_changed: 'The session or its panes changed during the operation.',
  instance_mismatch: 'The tmux server has restarted since the target was listed.',
  operation_capacity: 'Too many operations are pending, or the agent has launched too many terminals.',
  outcome_unknown: 'The operation may or may not have happened. Check before you repeat it.',
  launch_failed: 'The program of the terminal could not be started.',
  terminal_exited: 'The program in the terminal has exited.',
  sandbox_unavailable: 'The sandbox that the profile requires cannot be set up.',
  host_unreachable: 'The host cannot be reached, or its `lmx` cannot be used.',
  cancelled: 'The call was cancelled, or a confirmation was declined.',
  bad_input: 'An argument is missing or invalid.',
  ambiguous_target: 'The name matches more than one terminal or branch.',
  too_large: 'An input or a file is over a documented limit.',
  line_too_long: 'The program reads whole lines, and the kernel would truncate this one.',
  operation_conflict: 'The operation id was already used with different arguments.',
  config_invalid: 'A configuration or layout file is invalid.',
  not_found: 'The workspace, terminal or other named item does not exist.',
  lease_held: 'Another actor holds the lease on the terminal.',
  lease_lost: 'Your lease has ended, or its fence has changed.',
  lease_unreconciled:
    'The lease state of the terminal is inconsistent. Agents cannot write to it until you take or release it.',
  terminal_starting: 'The terminal is still starting.',
  terminal_busy: 'The terminal is running a command, or another operation is using it.',
  person_typing: 'The user is typing in the terminal or browsing its history.',
  draft_present: 'The terminal has unsent input that the write would disturb.',
  agent_blocked: 'The agent shows a dialog, which Enter would answer.',
  not_allowed: 'This caller is not permitted to do this.',
  command_denied: 'A profile or the user denied the command.',
  approval_required: 'The command needs approval from the user.',
  profile_in_use: 'The profile cannot change while terminals that were launched with it are open.',
  config_untrusted: 'The project or layout file can run commands, and its current content is not trusted.',
  merge_conflict: 'The branch conflicts with its base, in the listed `files`.',
  check_failed: "The project's check failed.",
  hook_refused: 'A git hook refused the commit, or the change to the branch.',
  base_dirty: "Landing would overwrite uncommitted work in the base branch's checkout.",
  timeout: 'The condition was not met before the timeout.',
};

export type ErrorDetails = Readonly<Record<string, unknown>>;
export type ErrorJson = { code: ErrorCode; message: string; hint: string } & ErrorDetails;

/** An error that says what failed (`message`) and what to do next (`hint`). */
export class LeasemuxError extends Error {
  override readonly name = 'LeasemuxError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }

  static fromJSON({ code, message, hint, ...details }: ErrorJson): LeasemuxError {
    return new LeasemuxError(code, message, hint, details);
  }

  toJSON(): ErrorJson {
    return { code: this.code, message: this.message, hint: this.hint, ...this.details };
  }

  with(details: ErrorDetails): LeasemuxError {
    return new LeasemuxError(this.code, this.message, this.hint, { ...this.details, ...details });
  }
}

// Compares the name instead of using instanceof, because each bundle has its own copy of the class.
export function isFailure(error: unknown, ...codes: ErrorCode[]): error is LeasemuxError {
  if (!(error instanceof Error) || error.name !== 'LeasemuxError') return false;
  return codes.length === 0 || codes.includes((error as LeasemuxError).code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function systemCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

export function asFailure(error: unknown): LeasemuxError {
  if (isFailure(error)) return error;
  const failure = new LeasemuxError(
    'internal',
    messageOf(error),
    'Set LEASEMUX_DEBUG=1 and retry to see the stack trace.',
  );
  failure.cause = error;
  return failure;
}

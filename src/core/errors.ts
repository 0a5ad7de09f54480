/** Every error code, with the exit status that the CLI gives it. */
export const exitStatuses = {
  internal: 1,
  tmux_unavailable: 1,
  store_unavailable: 1,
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
  timeout: 124,
} as const;

export type ErrorCode = keyof typeof exitStatuses;
export type ErrorDetails = Readonly<Record<string, unknown>>;
export type ErrorJson = { code: ErrorCode; message: string; hint: string } & ErrorDetails;

/** A failure with its cause (`message`) and the next step (`hint`). */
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

// By name, because each bundle has its own copy of the class.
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
    'Run it again with LEASEMUX_DEBUG=1 to see where it failed.',
  );
  failure.cause = error;
  return failure;
}

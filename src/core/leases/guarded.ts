import type { UserActivity } from './admission.js';
import type { LeaseState, LeaseGrant } from './lease-state.js';

export interface Input {
  text?: string;
  /** tmux key names, pressed after the text. */
  keys?: readonly string[];
  /** The position of this input in the terminal's output. See terminals/input/mark.ts. */
  mark?: string;
  /** Starts recording atomically with the write, so that no output is missed. */
  record?: {
    directory: string;
    nonce: string;
    /** A recorder in another process looks up the values to mask by these names, in `terminalFolder`. */
    secretNames: readonly string[];
    terminalFolder: string;
    /** The values, for a recorder in this process. */
    secrets: readonly string[];
  };
}

/**
 * The gate's view of a terminal. Properties hold the last observed state. Each action is a compare-and-swap:
 * it takes effect only if that state is still current, and returns whether it did.
 */
export interface GuardedTerminal {
  /** The same in every process, and never reused. */
  readonly id: string;
  readonly address: string;
  readonly lease: LeaseState;
  readonly activity: UserActivity;
  readonly pid: number;
  readonly exited: boolean;
  /** Input was disabled by something other than leasemux. */
  readonly muted: boolean;
  /** An extra check that the gate runs before each attempt. Throws to refuse the write. */
  checkBeforeWrite?: () => void;

  /** Reloads the state. Throws `not_found` if the terminal has closed. */
  refresh(): Promise<void>;
  restamp(fence: number, grant: LeaseGrant | null): Promise<boolean>;
  /** Stores the last lease change on the terminal, to be journaled when the store is available again. */
  journalLater?(actor: string, action: string): Promise<void>;
  /** Also extends the lease to `deadline`, if one is given. */
  write(input: Input, deadline: number | null): Promise<boolean>;
}

import type { UserActivity } from './admission.js';
import type { LeaseState, LeaseGrant } from './lease-state.js';

export interface Input {
  text?: string;
  /** Key names as tmux spells them, pressed after the text. */
  keys?: readonly string[];
  /** Where this input falls in the output; see terminals/input-mark.ts. */
  mark?: string;
  /** Start recording the output in the same step, so that none is missed. */
  record?: { directory: string; nonce: string; secretNames: readonly string[] };
}

/**
 * A terminal as the gate needs it. The properties are what was seen last. Each action takes effect
 * only if that still holds at the moment of acting, and returns whether it did.
 */
export interface Guarded {
  /** The same in every process, and never given to another terminal. */
  readonly id: string;
  readonly address: string;
  readonly lease: LeaseState;
  readonly activity: UserActivity;
  readonly pid: number;
  readonly exited: boolean;
  /** Its input was switched off, and not by us. */
  readonly muted: boolean;
  /** A further check of the caller's, which the gate repeats before each attempt. It throws the refusal. */
  checkBeforeWrite?: () => void;

  /** Looks again. Throws `not_found` if the terminal has gone. */
  refresh(): Promise<void>;
  restamp(fence: number, grant: LeaseGrant | null): Promise<boolean>;
  /** Keeps the last change with the terminal, until the store can take it. */
  journalLater?(actor: string, action: string): Promise<void>;
  /** Also moves the lease's deadline, if one is given. */
  write(input: Input, deadline: number | null): Promise<boolean>;
}

export interface Message {
  text: string;
  keys: readonly string[];
  fence?: number;
  /** Skip the checks for a draft and a dialog. */
  force?: boolean;
  /** The caller gave the keys explicitly, so they may answer a dialog. */
  answers?: boolean;
}

export type SendOutcome = 'submitted' | 'typed' | 'queued' | 'unconfirmed';

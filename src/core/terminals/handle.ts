import { isFailure, LeasemuxError } from '../errors.js';
import type { Guarded } from '../leases/guarded.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import type { CaptureOptions, ScreenView } from '../tmux/capture.js';
import type { Folders } from './folders.js';

/** What a backend offers for one terminal. Like `Guarded`, it speaks of what was seen last. */
export interface TerminalHandle extends Guarded {
  readonly name: string;
  readonly paneId: string | null;
  readonly record: TerminalRecord | undefined;
  readonly active: boolean;
  readonly tty: string;
  readonly command: string;
  readonly cwd: string;
  readonly exitCode: number | null;
  readonly folders: Folders;
  /** Encoded; see input-mark.ts. */
  readonly lastInput: string;

  capture(options?: CaptureOptions): Promise<string>;
  view(scrollback?: number): Promise<ScreenView>;
  /** Stops any recorder of ours. False if the user's own pipe leaves no room for a new one. */
  freeRecorder(): Promise<boolean>;
  /** Guarded, like a write. */
  remove(): Promise<boolean>;
}

export function terminalGone(address: string): LeasemuxError {
  return new LeasemuxError('not_found', `${address} has closed.`, 'See what is there with: lmx ls');
}

/** Looks again, and says whether the terminal is still there. */
export function stillExists(terminal: Guarded): Promise<boolean> {
  return terminal.refresh().then(
    () => true,
    (error: unknown) => {
      if (isFailure(error, 'not_found')) return false;
      throw error;
    },
  );
}

import { isFailure, LeasemuxError } from '../errors.js';
import type { Guarded } from '../leases/guarded.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { processes } from '../system/processes.js';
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

/** The status of a terminal that has exited: undefined while it is yet to be known, null if it never will be. */
export async function finalStatus(terminal: TerminalHandle): Promise<number | null | undefined> {
  if (terminal.exitCode !== null) return terminal.exitCode;
  if (processes.inspect(terminal.pid)) return undefined;
  // tmux 3.2a tells of a signal only on the screen.
  const [, kind, number] =
    [...(await terminal.capture()).matchAll(/Pane is dead \((status|signal) (\d+)/g)].at(-1) ?? [];
  return kind ? Number(number) + (kind === 'signal' ? 128 : 0) : null;
}

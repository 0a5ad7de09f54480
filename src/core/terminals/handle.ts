import { isFailure, LeasemuxError } from '../errors.js';
import type { GuardedTerminal } from '../leases/guarded.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { processes } from '../system/processes.js';
import { sendSignal } from '../system/terminate.js';
import type { CaptureOptions, ScreenView } from '../tmux/capture.js';
import type { Folders } from './folders.js';

/**
 * The interface that each backend implements for a terminal. As in `GuardedTerminal`, properties hold the
 * last observed state.
 */
export interface TerminalHandle extends GuardedTerminal {
  readonly name: string;
  readonly paneId: string | null;
  readonly record: TerminalRecord | undefined;
  /** The process that leasemux started in the pane, if tmux has noted it. */
  readonly launchedPid?: number | null;
  readonly active: boolean;
  readonly tty: string;
  readonly command: string;
  readonly cwd: string;
  readonly exitCode: number | null;
  readonly folders: Folders;
  /** The encoded mark of the last input. See input/mark.ts. */
  readonly lastInput: string;

  capture(options?: CaptureOptions): Promise<string>;
  view(scrollback?: number): Promise<ScreenView>;
  /** Stops our recorder, if any. Returns false if the user's own `pipe-pane` prevents starting a new one. */
  freeRecorder(): Promise<boolean>;
  /** Closes the terminal. Like `write`, it returns false if the state has changed. */
  remove(): Promise<boolean>;
}

export function terminalGone(address: string): LeasemuxError {
  return new LeasemuxError('not_found', `${address} has closed.`, 'Run: lmx ls');
}

/** Refreshes the terminal, and returns whether it still exists. */
export function stillExists(terminal: GuardedTerminal): Promise<boolean> {
  return terminal.refresh().then(
    () => true,
    (error: unknown) => {
      if (isFailure(error, 'not_found')) return false;
      throw error;
    },
  );
}

/** The exit status of an exited terminal: undefined if it is not available yet, null if it never will be. */
export async function finalStatus(terminal: TerminalHandle): Promise<number | null | undefined> {
  if (terminal.exitCode !== null) return terminal.exitCode;
  if (remindToReap(terminal.pid)) return undefined;
  // tmux 3.2a reports a fatal signal only on the screen.
  const [, kind, number] =
    [...(await terminal.capture()).matchAll(/Pane is dead \((status|signal) (\d+)/g)].at(-1) ?? [];
  return kind ? Number(number) + (kind === 'signal' ? 128 : 0) : null;
}

/**
 * tmux can miss a SIGCHLD, and without /proc only tmux can read a zombie's status, so this sends it another.
 * Returns whether the process still exists.
 */
export function remindToReap(pid: number): boolean {
  const process = processes.inspect(pid);
  if (process?.zombie) sendSignal(process.parent, 'SIGCHLD');
  return Boolean(process);
}

// The processes that record one run in a tmux pane. Many commands finish before Node can start, so dd
// captures the early output. If that contains the end mark, the caller uses it directly. Otherwise Node takes
// over.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { readIfPossible } from '../../system/files.js';
import { hasExited, orUnknown, processes, UNKNOWN } from '../../system/processes.js';
import { sendSignal } from '../../system/terminate.js';
import { endMarkOf } from './filters.js';
import { removeFrame } from './frame.js';
import { Recording } from './recording.js';

export interface RunLocation {
  nonce: string;
  directory: string;
}

export const earlyOutputPath = (directory: string) => `${directory}/early`;

/** dd prints its statistics when it finishes. GNU's prints a warning about short reads before that. */
export const ddHasFinished = (directory: string) =>
  readIfPossible(`${directory}/early-summary`)?.includes('records out') ?? false;

/** The recorder's pid, then that of its dd. */
export function recorderPids(directory: string): number[] {
  return (readIfPossible(`${directory}/recorder`)?.match(/\d+/g) ?? []).map(Number);
}

/** Also false if the recorder has not started yet. */
export function recorderHasGone({ directory }: RunLocation): boolean {
  const [recorder] = recorderPids(directory);
  return recorder !== undefined && hasExited(recorder);
}

/** The recorder's dd and the recorder, if they are running. */
function runningRecorder({ directory, nonce }: RunLocation): number[] {
  const [recorder, ...children] = recorderPids(directory);
  if (recorder === process.pid) return [...children, recorder];
  // Check the nonce too, since the pid may have been reused.
  if (recorder === undefined || !processes.argv(recorder).includes(nonce)) return [];
  return [...children.filter((pid) => processes.inspect(pid)?.parent === recorder), recorder];
}

/** Returns whether the recorder may have been running. */
export function killRecorder(run: RunLocation): boolean {
  const pids = orUnknown(() => runningRecorder(run));
  if (pids !== UNKNOWN) for (const pid of pids) sendSignal(pid, 'SIGKILL');
  rmSync(earlyOutputPath(run.directory), { force: true });
  return pids === UNKNOWN || pids.length > 0;
}

/** Null before dd has started, and after Node has taken over. */
function earlyOutput(directory: string): Buffer | null {
  const path = earlyOutputPath(directory);
  try {
    return existsSync(path) ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

/**
 * Records a run if dd has already captured its end. Node writes the same bytes at the same offsets, so the
 * two can safely overlap.
 */
export function recordEarlyOutput(run: RunLocation): void {
  const output = earlyOutput(run.directory);
  if (!output || !endMarkOf(run.nonce).test(output.toString('latin1'))) return;
  if (!new Recording(run.directory, run.nonce, []).write(output)) return;
  killRecorder(run);
  removeFrame(run.directory);
}

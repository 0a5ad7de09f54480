// The processes that record one run in a tmux pane. Many commands finish before Node can start, so dd
// captures the early output. If that contains the end mark, the caller uses it directly. Otherwise Node takes
// over.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { readIfPossible } from '../../system/files.js';
import { processes } from '../../system/processes.js';
import { sendSignal } from '../../system/terminate.js';
import { endMarkOf } from './filters.js';
import { removeFrame } from './frame.js';
import { Recording } from './recording.js';

export interface RunLocation {
  nonce: string;
  directory: string;
}

export const earlyOutputPath = (directory: string) => `${directory}/early`;

/** The recorder's pid, then that of its dd. */
export function recorderPids(directory: string): number[] {
  return (readIfPossible(`${directory}/recorder`)?.match(/\d+/g) ?? []).map(Number);
}

/** Also false if the recorder has not started yet. */
export function recorderHasGone({ directory }: RunLocation): boolean {
  const [recorder] = recorderPids(directory);
  return recorder !== undefined && processes.inspect(recorder)?.zombie !== false;
}

/** Returns whether the recorder was running. */
export function killRecorder({ directory, nonce }: RunLocation): boolean {
  const [recorder, ...children] = recorderPids(directory);
  // Check the nonce too, since the pid may have been reused.
  const isRunning = recorder !== undefined && processes.argv(recorder).includes(nonce);
  if (isRunning) {
    const own = children.filter((pid) => processes.inspect(pid)?.parent === recorder);
    for (const pid of [...own, recorder]) sendSignal(pid, 'SIGKILL');
  }
  rmSync(earlyOutputPath(directory), { force: true });
  return isRunning;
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

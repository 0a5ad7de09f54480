// The processes that record one run in a tmux pane. Node takes longer to start than many commands take, so
// dd has the first output. A caller who finds the end mark in that needs no more; otherwise Node takes over.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { readIfPossible } from '../../system/files.js';
import { processes } from '../../system/processes.js';
import { sendSignal } from '../../system/terminate.js';
import { endMarkOf } from './filters.js';
import { removeFrame } from './frame.js';
import { Recording } from './recording.js';
import type { Run } from './runs.js';

type RunLocation = Pick<Run, 'directory' | 'nonce'>;

export const earlyOutputPath = (directory: string) => `${directory}/early`;

/** The recorder's pid, then that of its dd. */
export function recorderPids(directory: string): number[] {
  return (readIfPossible(`${directory}/recorder`)?.match(/\d+/g) ?? []).map(Number);
}

/** False before it has begun, too. */
export function recorderHasGone({ directory }: RunLocation): boolean {
  const [recorder] = recorderPids(directory);
  return recorder !== undefined && processes.inspect(recorder)?.zombie !== false;
}

/** Returns whether the recorder was running. */
export function killRecorder({ directory, nonce }: RunLocation): boolean {
  const [recorder, ...children] = recorderPids(directory);
  // A pid alone may have been reused.
  const isRunning = recorder !== undefined && processes.argv(recorder).includes(nonce);
  if (isRunning) {
    const own = children.filter((pid) => processes.inspect(pid)?.parent === recorder);
    for (const pid of [...own, recorder]) sendSignal(pid, 'SIGKILL');
  }
  rmSync(earlyOutputPath(directory), { force: true });
  return isRunning;
}

/** Null before dd has begun, and once Node has taken over. */
function earlyOutput(directory: string): Buffer | null {
  const path = earlyOutputPath(directory);
  try {
    return existsSync(path) ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

/** Records a run whose end dd already has. Node writes the same bytes to the same places, so the two may overlap. */
export function recordEarlyOutput(run: RunLocation): void {
  const output = earlyOutput(run.directory);
  if (!output || !endMarkOf(run.nonce).test(output.toString('latin1'))) return;
  if (!new Recording(run.directory, run.nonce, []).write(output)) return;
  killRecorder(run);
  removeFrame(run.directory);
}

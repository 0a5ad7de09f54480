import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '../../system/digest.js';
import { makeFolder } from '../../system/files.js';
import type { TerminalHandle } from '../handle.js';
import { recordingInterrupted, type RunEnd } from './ending.js';
import { readFrame, removeFrame } from './frame.js';
import type { Origin } from './origin.js';
import { killRecorder, type RunLocation } from './recorder.js';
import type { StoredEnd } from './recording.js';
import { readRecord, unlessRemoved, writeRecord } from './records.js';
import { SpoolWriter, spoolSize } from './spool.js';

/** One command's output, or one long screen capture, stored for paging. */
export interface Run extends RunLocation {
  /** False if the output is read from the screen instead of recorded. */
  exact: boolean;
  time: number;
  /** Cached after the first read, because killing the terminal removes the directory. */
  origin?: Origin;
}

const KEPT_RUNS = 4;

function namesIn({ folders }: TerminalHandle): string[] {
  return unlessRemoved(() => readdirSync(folders.output).sort()) ?? [];
}

function runNamed({ folders }: TerminalHandle, name: string): Run {
  const [time, nonce = '', kind] = name.split('.');
  return { nonce, directory: join(folders.output, name), exact: kind === 'exact', time: Number(time) };
}

/** Oldest first. */
export function runsOf(terminal: TerminalHandle): Run[] {
  return namesIn(terminal).map((name) => runNamed(terminal, name));
}

export function beginRun(terminal: TerminalHandle, exact: boolean): Run {
  const ended = runsOf(terminal).filter(endOf);
  for (const run of ended.slice(0, 1 - KEPT_RUNS)) discardRun(run);
  const run = runNamed(terminal, `${Date.now()}.${randomHex(10)}.${exact ? 'exact' : 'screen'}`);
  makeFolder(run.directory);
  return run;
}

export function discardRun({ directory }: Run): void {
  rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
}

export function hasStarted({ directory }: Run): boolean {
  return existsSync(join(directory, 'started'));
}

export function endOf({ directory }: Run): StoredEnd | null {
  return readRecord<StoredEnd>(directory, 'end');
}

export function endRun({ directory }: Run, end: RunEnd): void {
  writeRecord(directory, 'end', end);
}

/** Stops the recorder and ends the run with the output received so far. */
export function abandonRun(run: Run, end: RunEnd): void {
  const { directory } = run;
  killRecorder(run);
  const frame = readFrame(directory);
  const recorded = endOf(run);
  // A longer spool already contains the frame.
  if (frame && !recorded && spoolSize(directory) === frame.offset)
    new SpoolWriter(directory, frame.offset).append(Buffer.from(frame.text));
  writeRecord(directory, 'end', { ...end, redraws: (recorded ?? frame)?.redraws } satisfies StoredEnd);
  removeFrame(directory);
}

export function openRun(terminal: TerminalHandle): Run | undefined {
  return runsOf(terminal).findLast((run) => !endOf(run));
}

/** Stops a recorder whose end mark never arrived. Returns whether our pipe may still be open. */
export function stopRecorder(terminal: TerminalHandle): boolean {
  const last = runsOf(terminal).findLast(({ exact }) => exact);
  if (!last) return false;
  const isRunning = killRecorder(last);
  if (!endOf(last)) abandonRun(last, recordingInterrupted);
  const endedAt = statSync(join(last.directory, 'end'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return isRunning || Date.now() - endedAt < 1000;
}

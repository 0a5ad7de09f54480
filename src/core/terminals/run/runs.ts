import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '../../system/digest.js';
import { makeFolder, readIfPossible } from '../../system/files.js';
import type { TerminalHandle } from '../handle.js';
import { killRecorder } from './recorder.js';
import { type RunEnd, writeAtomically } from './recording.js';

/** One command's output, or one long screen, kept for paging. */
export interface Run {
  nonce: string;
  directory: string;
  /** False if the output comes from the screen. */
  exact: boolean;
}

const KEPT_RUNS = 4;

function namesIn({ folders }: TerminalHandle): string[] {
  return existsSync(folders.output) ? readdirSync(folders.output).sort() : [];
}

function runNamed({ folders }: TerminalHandle, name: string): Run {
  const [, nonce = '', kind] = name.split('.');
  return { nonce, directory: join(folders.output, name), exact: kind === 'exact' };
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

export function endOf({ directory }: Run): RunEnd | null {
  return JSON.parse(readIfPossible(join(directory, 'end')) ?? 'null') as RunEnd | null;
}

export function endRun({ directory }: Run, end: RunEnd): void {
  writeAtomically(join(directory, 'end'), end);
}

export function openRun(terminal: TerminalHandle): Run | undefined {
  return runsOf(terminal).findLast((run) => !endOf(run));
}

/** Stops a recorder whose end mark never came. Returns whether a pipe of ours may still be open. */
export function stopRecorder(terminal: TerminalHandle): boolean {
  const last = runsOf(terminal).findLast(({ exact }) => exact);
  if (!last) return false;
  const isRunning = killRecorder(last);
  if (!endOf(last)) endRun(last, { exitCode: null, shellExited: false });
  return isRunning || Date.now() - statSync(join(last.directory, 'end')).mtimeMs < 1000;
}

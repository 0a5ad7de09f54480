import { writeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { asFailure, type LeasemuxError, systemCodeOf } from '../core/errors.js';
import { printableLines } from '../core/format/text.js';
import { pauseBlocking } from '../core/system/waiting.js';

const STDOUT = 1;
const FULL_PIPE_PAUSE_MS = 5;

/** Bypasses process.stdout, because setting up that stream takes longer than a short command does. */
export function printText(text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(STDOUT, bytes, written);
    } catch (error) {
      // A closed pipe (`lmx log | head`) is not an error, nor is a terminal that this command closed.
      if (['EPIPE', 'EIO'].includes(systemCodeOf(error) ?? '')) process.exit();
      if (systemCodeOf(error) !== 'EAGAIN') throw error;
      pauseBlocking(FULL_PIPE_PAUSE_MS);
    }
  }
}

export function printLine(text: string): void {
  if (text) printText(`${text}\n`);
}

/** Infinity in a pipe. */
export function terminalWidth(): number {
  return (isatty(STDOUT) && process.stdout.columns) || Infinity;
}

export function printJson(value: unknown): void {
  // JSON.stringify does not escape DEL and the C1 control characters, and terminals interpret some of them.
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  printLine(JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape));
}

export function warn(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

export function showWarnings(result: object): void {
  for (const warning of (result as { warnings?: string[] }).warnings ?? []) warn(`lmx: ${warning}`);
}

export function reportFailure(error: unknown, json: boolean): LeasemuxError {
  const failure = asFailure(error);
  if (json)
    printJson({ error: failure.toJSON(), ...(failure.details.replayed === true && { replayed: true }) });
  else warn(`lmx: ${failure.message}\n${failure.hint}`);
  if (process.env.LEASEMUX_DEBUG === '1')
    warn((failure.cause instanceof Error ? failure.cause : failure).stack ?? '');
  return failure;
}

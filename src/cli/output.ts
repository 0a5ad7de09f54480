import { asFailure, type LeasemuxError } from '../core/errors.js';
import { printableLines } from '../core/text.js';

export function printLine(text: string): void {
  if (text) process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  // JSON leaves these as they are, and a terminal would obey some of them.
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  printLine(JSON.stringify(value).replace(/[\x7f-\x9f]/g, escape));
}

export function warn(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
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

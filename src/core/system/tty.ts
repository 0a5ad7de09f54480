import { closeSync, constants, openSync, readvSync } from 'node:fs';
import { LeasemuxError, systemCodeOf } from '../errors.js';
import { execute } from './execute.js';

const isLinux = process.platform === 'linux';

/** The longest line that the kernel passes to a reader in canonical mode. */
export const CANONICAL_LINE_BYTES = isLinux ? 4095 : 1023;

export interface TtyMode {
  /** In canonical mode the kernel handles line editing, and the program receives nothing until Enter. */
  canonical: boolean;
  echo: boolean;
  translatesEnter: boolean;
  /** The size that programs in the terminal see, if it has one. */
  size: { columns: number; rows: number } | null;
}

/** GNU's stty prints `rows 24;`, and Apple's `24 rows;`. */
function dimension(settings: string, name: string): number {
  const [, after, before] = new RegExp(`\\b${name} (\\d+);|(\\d+) ${name};`).exec(settings) ?? [];
  return Number(after ?? before);
}

/** Parses the output of `stty -a`. */
export function parseTtyMode(settings: string): TtyMode {
  const flags = new Set(settings.split(/\s+/));
  const [columns, rows] = [dimension(settings, 'columns'), dimension(settings, 'rows')];
  return {
    canonical: flags.has('icanon'),
    echo: flags.has('echo'),
    translatesEnter: flags.has('icrnl'),
    size: columns && rows ? { columns, rows } : null,
  };
}

/** Null if the terminal no longer exists. */
export async function ttyMode(tty: string): Promise<TtyMode | null> {
  const { status, stdout } = await execute('stty', [isLinux ? '-F' : '-f', tty, '-a'], {
    env: { PATH: `/bin:/usr/bin:${process.env.PATH ?? ''}`, LC_ALL: 'C' },
    timeoutMs: 5000,
  });
  return status === 0 ? parseTtyMode(stdout) : null;
}

export const canSeeBlockedReaders = isLinux;

/**
 * Linux allows one tty reader at a time, so a zero-length non-blocking read fails only if another is blocked.
 * False proves nothing: other systems have no such test.
 */
export function hasBlockedReader(tty: string): boolean {
  if (!canSeeBlockedReaders) return false;
  let descriptor: number | undefined;
  try {
    descriptor = openSync(tty, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    // readSync returns early for an empty buffer, without making the system call.
    readvSync(descriptor, [Buffer.alloc(0)]);
    return false;
  } catch (error) {
    return systemCodeOf(error) === 'EAGAIN';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function requireTerminalToAttach(): void {
  if (process.stdin.isTTY) return;
  throw new LeasemuxError(
    'bad_input',
    'Cannot attach: stdin is not a terminal.',
    'Run it in a terminal, or use lmx read and lmx send.',
  );
}

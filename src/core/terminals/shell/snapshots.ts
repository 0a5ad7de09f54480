// A shell alternates between two state files, so that one is always complete. An atomic rename would cost it
// a subprocess.
import { closeSync, constants, fstatSync, lstatSync, openSync, readSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { limits } from '../../limits.js';
import { asHookedShell, type HookedShell } from './quoting.js';

export interface Snapshot {
  /** Incremented for each snapshot that a shell writes. */
  serial: number;
  shell: HookedShell;
  cwd: string;
  /** Untrusted code that recreates the state. A buffer, because values need not be valid UTF-8. */
  script: Buffer;
}

export const snapshotFiles = ['saved.0', 'saved.1'] as const;
const READ_ATTEMPTS = 3;

/** A sandboxed shell may have replaced the file with a symlink, a FIFO or a huge file. */
function readRegularFile(path: string): Buffer | null {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile() || stats.size > limits.shellStateBytes) return null;
    const buffer = Buffer.alloc(stats.size);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The serial appears at both ends, to detect a file that was truncated or rewritten during the read. */
function decode(bytes: Buffer | null): Snapshot | null {
  const [, serial, name = '', cwd = '', script = ''] =
    /^(\d{1,15})\0(\w+)\0([^\0]*)\0([^\0]*)\0\1\0$/.exec(bytes?.toString('latin1') ?? '') ?? [];
  const shell = asHookedShell(name);
  if (!shell || !isAbsolute(cwd)) return null;
  return {
    serial: Number(serial),
    shell,
    cwd: Buffer.from(cwd, 'latin1').toString(),
    script: Buffer.from(script, 'latin1'),
  };
}

export function encodeSnapshot({ serial, shell, cwd, script }: Snapshot): Buffer {
  return Buffer.concat([Buffer.from(`${serial}\0${shell}\0${cwd}\0`), script, Buffer.from(`\0${serial}\0`)]);
}

export function latestSnapshot(directory: string): Snapshot | null {
  // Retry, because a fast shell can be writing each file just as we read it.
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    const [latest] = snapshotFiles
      .flatMap((name) => decode(readRegularFile(join(directory, name))) ?? [])
      .sort((a, b) => b.serial - a.serial);
    if (latest) return latest;
  }
  return null;
}

/** Whether the shell wrote a snapshot that cannot be read, because it is too large or truncated. */
export function hasUnreadableSnapshot(directory: string): boolean {
  return snapshotFiles.some((name) => {
    const path = join(directory, name);
    const size = lstatSync(path, { throwIfNoEntry: false })?.size ?? 0;
    return size > 0 && !decode(readRegularFile(path));
  });
}

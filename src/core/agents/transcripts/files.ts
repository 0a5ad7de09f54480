// Read-only access to an agent's folder. The cost depends on how much is asked for, never on a file's size.
import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '../../limits.js';
import { parseJson } from './json.js';

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** An agent can write to its folder, so a link to another file or a pipe that never ends is refused. */
function openRegularFile(path: string): { descriptor: number; size: number } | null {
  try {
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (stats.isFile()) return { descriptor, size: stats.size };
    closeSync(descriptor);
    return null;
  } catch {
    return null;
  }
}

function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
}

/** The start of a file, which is all of a small one. Empty if it cannot be read. */
export function readStart(path: string): string {
  const file = openRegularFile(path);
  if (!file) return '';
  try {
    return readAt(file.descriptor, 0, Math.min(file.size, CHUNK_BYTES)).toString();
  } finally {
    closeSync(file.descriptor);
  }
}

export const firstRecord = (path: string) => parseJson(readStart(path).split('\n', 1)[0] ?? '');

function* linesFromEnd(path: string, maxBytes: number): Generator<string> {
  const file = openRegularFile(path);
  if (!file) return;
  try {
    const first = Math.max(0, file.size - maxBytes);
    let pieces: Buffer[] = [];
    for (let end = file.size; end > first; end -= CHUNK_BYTES) {
      const start = Math.max(first, end - CHUNK_BYTES);
      let chunk = readAt(file.descriptor, start, end - start);
      for (let at = chunk.lastIndexOf(NEWLINE); at !== -1; at = chunk.lastIndexOf(NEWLINE)) {
        yield Buffer.concat([chunk.subarray(at + 1), ...pieces]).toString();
        [chunk, pieces] = [chunk.subarray(0, at), []];
      }
      pieces.unshift(chunk);
    }
    if (first === 0) yield Buffer.concat(pieces).toString();
  } finally {
    closeSync(file.descriptor);
  }
}

/** The records of a JSON Lines file, newest first. Lines that are not JSON are skipped. */
export function* recordsFromEnd(path: string, maxBytes: number = limits.transcriptBytes): Generator {
  for (const line of linesFromEnd(path, maxBytes)) {
    const record = line.startsWith('{') ? parseJson(line) : undefined;
    if (record !== undefined) yield record;
  }
}

/** The newest value that `pick` finds near the end of a file. */
export function findNearEnd<T>(path: string, pick: (record: unknown) => T | undefined): T | undefined {
  for (const record of recordsFromEnd(path, 2 * CHUNK_BYTES)) {
    const found = pick(record);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The paths in a folder whose names end in `ending`. Empty if it cannot be listed. */
export function pathsIn(folder: string, ending = ''): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
  } catch {
    return [];
  }
}

/** When a regular file was last written. Zero if there is none. */
export function modifiedAt(path: string): number {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats.mtimeMs : 0;
  } catch {
    return 0;
  }
}

export const newestFile = (paths: readonly string[]) =>
  paths.filter(modifiedAt).sort((a, b) => modifiedAt(b) - modifiedAt(a))[0];

import { accessSync, constants, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { LeasemuxError, systemCodeOf } from '../errors.js';

/** More than the log of one operation needs. */
const ROOM_BYTES = 256 * 1024;

export function hasRoom(directory: string): boolean {
  try {
    const { blocks, bsize, bavail, bfree } = statfsSync(directory);
    // Some file systems report no size at all, and root may use the reserve.
    return blocks === 0 || bsize * (process.getuid?.() === 0 ? bfree : bavail) >= ROOM_BYTES;
  } catch {
    return true;
  }
}

function writeRefusal(path: string): string | undefined {
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return systemCodeOf(error);
  }
}

// SQLite says "disk I/O error" or "unable to open" for most causes, so the file system is asked too.
function causeAndRemedy(path: string, reported: string): [string, string] {
  const directory = dirname(path);
  const refusals = [directory, path].map(writeRefusal);
  const makeWritable = `Make ${directory} a directory that you can write to, or set XDG_STATE_HOME.`;
  if (/malformed|not a database|unsupported file format|no such (table|column)/i.test(reported)) {
    return [
      `it is damaged (${reported})`,
      `Move ${path} aside, with any -wal and -shm file beside it, and a new one is made. Nothing in tmux is lost.`,
    ];
  }
  if (refusals.includes('EROFS') || reported.includes('EROFS'))
    return ['its file system is read-only', makeWritable];
  if (refusals.includes('EACCES')) return ['it is read-only for you', makeWritable];
  if (/is full|no space|quota/i.test(reported) || !hasRoom(directory))
    return ['the disk is full', 'Free some space on that disk.'];
  if (/is locked|busy/i.test(reported))
    return [reported, 'Another lmx holds it. Try again, or end the lmx that is stopped.'];
  return [reported, makeWritable];
}

export function explainFailure(path: string, reported: string): LeasemuxError {
  const [cause, remedy] = causeAndRemedy(path, reported);
  return new LeasemuxError('store_unavailable', `Cannot use ${path}: ${cause}.`, remedy);
}

import { accessSync, constants, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { LeasemuxError, systemCodeOf } from '../errors.js';

/** The free space to require: more than one operation adds to the write-ahead log. */
const MIN_FREE_BYTES = 256 * 1024;

export function hasFreeSpace(directory: string): boolean {
  try {
    const { blocks, bsize, bavail, bfree } = statfsSync(directory);
    // Some file systems report no size, and root can use the reserved blocks.
    return blocks === 0 || bsize * (process.getuid?.() === 0 ? bfree : bavail) >= MIN_FREE_BYTES;
  } catch {
    return true;
  }
}

function writeErrorCode(path: string): string | undefined {
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return systemCodeOf(error);
  }
}

// SQLite reports most causes as "disk I/O error" or "unable to open", so check the file system too.
function causeAndHint(path: string, reported: string): [string, string] {
  const directory = dirname(path);
  const errorCodes = [directory, path].map(writeErrorCode);
  const makeWritable = `Make ${directory} a directory that you can write to, or set XDG_STATE_HOME.`;
  if (/malformed|not a database|unsupported file format|no such (table|column)/i.test(reported)) {
    return [
      `it is damaged (${reported})`,
      `Move ${path} aside, along with its -wal and -shm files, and a new one will be created. Nothing in tmux is lost.`,
    ];
  }
  if (errorCodes.includes('EROFS') || reported.includes('EROFS'))
    return ['its file system is read-only', makeWritable];
  if (errorCodes.includes('EACCES')) return ['it is read-only for you', makeWritable];
  if (/is full|no space|quota/i.test(reported) || !hasFreeSpace(directory))
    return ['the disk is full', 'Free some space on that disk.'];
  if (/is locked|busy/i.test(reported))
    return [
      reported,
      'Another lmx process has locked it. Try again, or resume or kill that process if it is suspended.',
    ];
  return [reported, makeWritable];
}

export function explainFailure(path: string, reported: string): LeasemuxError {
  const [cause, hint] = causeAndHint(path, reported);
  return new LeasemuxError('store_unavailable', `Cannot use ${path}: ${cause}.`, hint);
}

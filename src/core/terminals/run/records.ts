// The small JSON files in a run's directory. The directory is removed when its terminal is killed.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '../../errors.js';
import { readIfPossible } from '../../system/files.js';

type Name = 'origin' | 'started' | 'frame' | 'end';

/** Returns undefined if the file or its directory does not exist. */
export function unlessRemoved<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function writeRecord(directory: string, name: Name, value: unknown): void {
  const path = join(directory, name);
  unlessRemoved(() => {
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(value), { mode: 0o600 });
    renameSync(`${path}.${process.pid}`, path);
  });
}

export function readRecord<T>(directory: string, name: Name): T | null {
  return JSON.parse(readIfPossible(join(directory, name)) ?? 'null') as T | null;
}

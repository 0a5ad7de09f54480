import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative, resolve } from 'node:path';
import type { Environment } from './environment.js';

/** For files that may vanish or be closed to us at any moment, such as those under /proc. */
export function readIfPossible(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}

export function realPathOrNull(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** For a file: may be run. For a directory: may be entered. */
export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function isWithin(directory: string, path: string): boolean {
  const steps = relative(directory, path);
  return steps !== '..' && !steps.startsWith('../');
}

/** The program's absolute path. Relative PATH entries are skipped: a project must not supply our tools. */
export function findProgram(name: string, env: Environment): string | null {
  const candidates = name.includes('/')
    ? [resolve(name)]
    : (env.PATH ?? '/usr/bin:/bin')
        .split(delimiter)
        .filter(isAbsolute)
        .map((directory) => join(directory, name));
  return candidates.find((path) => isExecutable(path) && !isDirectory(path)) ?? null;
}

import {
  accessSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  type Stats,
  statSync,
  unlinkSync,
  writeSync,
} from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { randomHex } from './digest.js';
import type { Environment } from './environment.js';

/**
 * Reads a file, or returns null on any error. For files that can vanish or become unreadable, as under /proc.
 */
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

/** Resolves symlinks in the part of the absolute `path` that exists, and appends the rest unchanged. */
export function nearestRealPath(path: string): string {
  return realPathOrNull(path) ?? join(nearestRealPath(dirname(path)), basename(path));
}

function statsOf(path: string): Stats | undefined {
  try {
    // Missing files are common, and creating an exception costs more than the system call.
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isDirectory = (path: string) => statsOf(path)?.isDirectory() ?? false;
export const isFile = (path: string) => statsOf(path)?.isFile() ?? false;

/** Empty if there is no such folder. */
export const namesIn = (folder: string) => (isDirectory(folder) ? readdirSync(folder) : []);

/** Whether it was last changed more than `ms` ago. False if it does not exist. */
export const isOlderThan = (path: string, ms: number) =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > ms;

/** Whether a file can be executed, or a directory entered. */
export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Check this before starting a pane: if tmux cannot enter the directory, it silently uses another. */
export const isEnterable = (path: string) => isDirectory(path) && isExecutable(path);

export function isWithin(directory: string, path: string): boolean {
  const steps = relative(directory, path);
  return steps !== '..' && !steps.startsWith('../');
}

/**
 * Finds a program's absolute path. Relative PATH entries are skipped, so that a project cannot replace our
 * tools.
 */
export function findProgram(name: string, env: Environment): string | null {
  const isProgram = (path: string) => isFile(path) && isExecutable(path);
  const candidates = name.includes('/')
    ? [name]
    : (env.PATH ?? '/usr/bin:/bin')
        .split(delimiter)
        .filter(isAbsolute)
        .map((directory) => `${directory}/${name}`);
  const found = candidates.find(isProgram);
  return found === undefined ? null : resolve(found);
}

export function makeFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/**
 * Opens an unlinked temporary file that contains `content`. Returns its descriptor, positioned at the start.
 */
export function anonymousFile(content = ''): number {
  const path = join(process.getBuiltinModule('node:os').tmpdir(), `leasemux-${randomHex(16)}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  const bytes = Buffer.from(content);
  for (let written = 0; written < bytes.length;)
    written += writeSync(descriptor, bytes, written, bytes.length - written, written);
  return descriptor;
}

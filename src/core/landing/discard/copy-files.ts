// Copies files between a worktree and the state folder. It never follows a symlink, which an agent may have made.
// A name is held with one character for each of its bytes, because it need not be valid UTF-8.
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname } from 'node:path';

export const rawName = (name: string | Buffer) => Buffer.from(name).toString('latin1');

const inside = (root: string, name: string) => Buffer.from(`${rawName(root)}/${name}`, 'latin1');

function entryIn(root: string, name: string): ReturnType<typeof lstatSync> {
  const parent = dirname(name);
  const isReachable = parent === '.' || entryIn(root, parent)?.isDirectory();
  return isReachable ? lstatSync(inside(root, name), { throwIfNoEntry: false }) : undefined;
}

export const existsIn = (root: string, name: string) => entryIn(root, name) !== undefined;

export const sizeIn = (root: string, name: string) => entryIn(root, name)?.size;

export function deleteIn(root: string, name: string): void {
  if (existsIn(root, name)) rmSync(inside(root, name), { recursive: true });
}

function copyEntry(from: Buffer, to: Buffer): void {
  const entry = lstatSync(from);
  const isMerged = entry.isDirectory() && lstatSync(to, { throwIfNoEntry: false })?.isDirectory();
  if (!isMerged) rmSync(to, { recursive: true, force: true });
  if (entry.isSymbolicLink()) symlinkSync(readlinkSync(from, 'buffer'), to);
  else if (entry.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
  else if (entry.isDirectory()) {
    if (!isMerged) mkdirSync(to, { mode: entry.mode | 0o700 });
    for (const name of readdirSync(from, 'buffer')) {
      const below = (folder: Buffer) => Buffer.concat([folder, Buffer.from('/'), name]);
      copyEntry(below(from), below(to));
    }
  }
}

/** Replaces files that exist in `to`, and keeps its other files. */
export const copyFolder = (from: string, to: string) => copyEntry(Buffer.from(from), Buffer.from(to));

/** Copies the named files and folders to an empty folder. */
export function copyNamed(from: string, to: string, names: readonly string[]): void {
  for (const name of names) {
    mkdirSync(inside(to, dirname(name)), { recursive: true });
    copyEntry(inside(from, name), inside(to, name));
  }
}

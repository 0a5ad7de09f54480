// JSON files in the state folder, which no sandbox can write to.
import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../context.js';
import { isDirectory, makeFolder, readIfPossible } from '../system/files.js';
import { workspaceKey } from './identity.js';

/** The file in `folder` that belongs to a worktree's or a repository's path. */
export const stateFile = ({ store }: Context, folder: string, path: string) =>
  join(store.folder, folder, `${workspaceKey(path)}.json`);

/** Undefined if the file is missing or corrupt. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(readIfPossible(file) ?? '') as T;
  } catch {
    return undefined;
  }
}

export function writeJson(file: string, value: object): void {
  const partial = `${file}.${process.pid}`;
  makeFolder(dirname(file));
  writeFileSync(partial, JSON.stringify(value), { mode: 0o600, flush: true });
  renameSync(partial, file);
}

export function readAllJson<T>({ store }: Context, folder: string): T[] {
  const parent = join(store.folder, folder);
  const names = isDirectory(parent) ? readdirSync(parent).filter((name) => name.endsWith('.json')) : [];
  return names.flatMap((name) => readJson<T>(join(parent, name)) ?? []);
}

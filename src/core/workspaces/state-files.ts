// JSON files and scratch folders in the state folder, which no sandbox can write to.
import { mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../context.js';
import { isOlderThan, makeFolder, namesIn, readIfPossible } from '../system/files.js';
import { workspaceKey } from './identity.js';

const LEFTOVER_AGE_MS = 3_600_000;

const isOld = (path: string) => isOlderThan(path, LEFTOVER_AGE_MS);

/** Removes the drafts that killed processes left. A recent one may be in use. */
function removeOldDrafts(folder: string): void {
  for (const name of readdirSync(folder))
    if (name.startsWith('draft-') && isOld(join(folder, name)))
      rmSync(join(folder, name), { recursive: true, force: true });
}

function prepareForDrafts(folder: string): string {
  removeOldDrafts(makeFolder(folder));
  return join(folder, 'draft-');
}

/** For a folder that may never be written to again. Removes its old drafts, and the folder if it has nothing else. */
export function removeLeftovers(folder: string): void {
  try {
    const wasOld = isOld(folder);
    removeOldDrafts(folder);
    if (wasOld) rmdirSync(folder);
  } catch {
    // It has other files, or another process has removed it.
  }
}

/** Gives `use` an empty folder, and removes it afterwards. */
export async function withScratchFolder<T>(
  { store }: Context,
  use: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(prepareForDrafts(join(store.folder, 'scratch')));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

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

/** Atomic, also if several processes write at once. */
export function writeJson(file: string, value: object): void {
  const draft = `${prepareForDrafts(dirname(file))}${process.pid}`;
  writeFileSync(draft, JSON.stringify(value), { mode: 0o600, flush: true });
  renameSync(draft, file);
}

export function readAllJson<T>({ store }: Context, folder: string): T[] {
  const parent = join(store.folder, folder);
  const names = namesIn(parent).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => readJson<T>(join(parent, name)) ?? []);
}

// JSON files and scratch folders in the state folder, which no sandbox can write to.
import { mkdtempSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../context.js';
import { isDirectory, makeFolder, readIfPossible } from '../system/files.js';
import { workspaceKey } from './identity.js';

const LEFTOVER_AGE_MS = 3_600_000;

/** Creates the folder, and removes the drafts that killed processes left there. A recent one may be in use. */
function prepareForDrafts(folder: string): string {
  for (const name of readdirSync(makeFolder(folder)).filter((one) => one.startsWith('draft-'))) {
    const age = Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
    if (age > LEFTOVER_AGE_MS) rmSync(join(folder, name), { recursive: true, force: true });
  }
  return join(folder, 'draft-');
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
  const names = isDirectory(parent) ? readdirSync(parent).filter((name) => name.endsWith('.json')) : [];
  return names.flatMap((name) => readJson<T>(join(parent, name)) ?? []);
}

// Where a checkout's unsent comments and review mark are stored.
import { renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../context.js';
import { randomHex } from '../system/digest.js';
import { makeFolder, readIfPossible } from '../system/files.js';
import { workspaceKey } from '../workspaces/identity.js';
import type { Worktree } from '../worktrees/repository.js';

export const reviewsFolder = ({ store }: Context) => join(store.folder, 'reviews');

export const reviewFolder = (context: Context, { path }: Pick<Worktree, 'path'>) =>
  join(reviewsFolder(context), workspaceKey(path));

/** Undefined if the file is missing or corrupt. */
export function readJson<T>(file: string): T | undefined {
  try {
    return JSON.parse(readIfPossible(file) ?? '') as T;
  } catch {
    return undefined;
  }
}

/** Atomic, also if several processes write at once. */
export function writeJson(file: string, value: unknown): void {
  const partial = join(makeFolder(dirname(file)), `${randomHex(8)}.new`);
  writeFileSync(partial, JSON.stringify(value), { mode: 0o600 });
  renameSync(partial, file);
}

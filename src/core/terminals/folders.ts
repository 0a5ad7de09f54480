import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { makeFolder } from '../system/files.js';

/** Where a terminal's own files are. `shell` is the only part that a sandbox may write to. */
export interface Folders {
  root: string;
  shell: string;
  output: string;
}

const UNCLAIMED_MS = 3_600_000;

function parentFolder({ paths, store }: Context, isHeadless: boolean): string {
  return `${paths.state}/terminals/${isHeadless ? 'headless' : store.serverKey}`;
}

// Not join, which would take a tenth of a listing.
export const foldersAt = (root: string): Folders => ({
  root,
  shell: `${root}/shell`,
  output: `${root}/output`,
});

export function foldersOf(context: Context, id: string, isHeadless = false): Folders {
  return foldersAt(`${parentFolder(context, isHeadless)}/${id.replace(/\W/g, '-')}`);
}

export function removeFolders({ root }: Folders): void {
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}

/** Removes what panes that closed by themselves have left. A young folder may belong to one that is starting. */
export function removeFoldersExcept(context: Context, living: readonly Folders[]): void {
  const parent = makeFolder(parentFolder(context, false));
  for (const path of readdirSync(parent).map((name) => join(parent, name))) {
    const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity);
    if (age > UNCLAIMED_MS && !living.some(({ root }) => root === path))
      rmSync(path, { recursive: true, force: true });
  }
}

import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { isOlderThan, makeFolder } from '../system/files.js';

/** A terminal's state directories. `shell` is the only one that a sandbox may write to. */
export interface Folders {
  root: string;
  shell: string;
  output: string;
}

const ORPHAN_AGE_MS = 3_600_000;

function parentFolder({ store }: Context, isHeadless: boolean): string {
  return `${store.folder}/terminals/${isHeadless ? 'headless' : store.serverKey}`;
}

// Avoids `path.join`, which would account for a tenth of a listing's time.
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

/** Removes the directories of panes that closed on their own. Skips recent ones, which may be starting. */
export function removeFoldersExcept(context: Context, inUse: readonly Folders[]): void {
  const parent = makeFolder(parentFolder(context, false));
  for (const path of readdirSync(parent).map((name) => join(parent, name))) {
    if (isOlderThan(path, ORPHAN_AGE_MS) && !inUse.some(({ root }) => root === path))
      rmSync(path, { recursive: true, force: true });
  }
}

// Looking at uncommitted work creates git objects. They are kept in the state folder, because in the repository
// they would pile up, and would let a sandboxed agent read an untracked file that its profile hides.
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { hashHex } from '../system/digest.js';
import type { Environment } from '../system/environment.js';
import { isDirectory, makeFolder } from '../system/files.js';
import { gitLine } from '../worktrees/git.js';
import type { Repository } from '../worktrees/repository.js';

const DAY_MS = 86_400_000;
const MAX_CACHE_BYTES = 2 ** 30;
const MEASURE_EVERY_MS = 60_000;

/** A repository's temporary objects. */
export interface ObjectCache {
  /** Also holds results that depend on these objects, so that both expire together. */
  folder: string;
  /** Makes git write its objects here, and still read the repository's. */
  env: Environment;
}

/** git's syntax for a list of folders, whose names may contain a colon. */
const folderList = (folders: string[]) =>
  folders.map((one) => `"${one.replace(/["\\]/g, '\\$&')}"`).join(':');

/**
 * Each day has a new cache, and yesterday's is kept for calls that are still using it. git does not write an object
 * that it finds in `alsoRead`.
 */
export function openObjectCache(
  { store }: Context,
  { main }: Repository,
  alsoRead: string[] = [],
): ObjectCache {
  const parent = makeFolder(join(store.folder, 'diffs'));
  const today = Math.floor(Date.now() / DAY_MS);
  for (const day of readdirSync(parent))
    if (Number(day) < today - 1) rmSync(join(parent, day), { recursive: true, force: true });
  const folder = join(parent, String(today), hashHex(main.gitDir, 32));
  return {
    folder,
    env: {
      GIT_OBJECT_DIRECTORY: makeFolder(join(folder, 'objects')),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: folderList([join(main.gitDir, 'objects'), ...alsoRead]),
    },
  };
}

/**
 * A large file that keeps changing, such as a log, adds an object for each look. Call this before a look, never
 * between a look and a use of its tree.
 */
export function emptyCacheIfLarge(context: Context, repository: Repository): void {
  const { folder } = openObjectCache(context, repository);
  const stamp = join(folder, 'measured');
  const statsOf = (path: string) => statSync(path, { throwIfNoEntry: false });
  if (Date.now() - (statsOf(stamp)?.mtimeMs ?? 0) < MEASURE_EVERY_MS) return;
  writeFileSync(stamp, '', { mode: 0o600 });
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const bytes = paths.reduce((sum, path) => sum + (statsOf(join(folder, path))?.size ?? 0), 0);
  if (bytes > MAX_CACHE_BYTES) rmSync(folder, { recursive: true, force: true });
}

/** The object folders of all days, for a tree that was computed earlier. */
export function cachedObjectFolders({ store }: Context, { main }: Repository): string[] {
  const parent = makeFolder(join(store.folder, 'diffs'));
  return readdirSync(parent)
    .map((day) => join(parent, day, hashHex(main.gitDir, 32), 'objects'))
    .filter(isDirectory);
}

const anonymous = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'leasemux'],
    [`GIT_${role}_EMAIL`, 'leasemux@localhost'],
  ]),
);

/** git merges commits, not trees, so uncommitted work needs one. No ref points to it. */
export function temporaryCommit(
  context: Context,
  cwd: string,
  { env }: ObjectCache,
  { tree, parent }: { tree: string; parent: string },
): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-m', 'Uncommitted work', '-p', parent, tree];
  return gitLine(context, cwd, args, { env: { ...env, ...anonymous } });
}

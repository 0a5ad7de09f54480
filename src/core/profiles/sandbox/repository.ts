import { existsSync, lstatSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDirectory, isWithin, readIfPossible, realPathOrNull } from '../../system/files.js';
import { scratchFolders } from './known-paths.js';

export interface Repository {
  checkout: string;
  /** What its worktrees share. Null if `.git` leads nowhere. */
  gitFolder: string | null;
  /** Where its own index is. */
  ownGitFolder: string | null;
  /** Whether the git folder agrees that this checkout is one of its own. */
  isOwner: boolean;
}

/** A file that decides what git runs on the host. */
export interface GitControl {
  path: string;
  /** Only what exists can be made read-only. To git, an empty one of these is the same as none. */
  ifMissing?: 'folder' | 'file';
}

// A pipe left in the place of a file would block us for ever.
function readPlainFile(path: string): string {
  const real = realPathOrNull(path);
  return (real && statSync(real).isFile() && readIfPossible(real)) || '';
}

function follow(file: string, pattern = /^(.+)/): string | null {
  const target = pattern.exec(readPlainFile(file))?.[1]?.trim();
  return target ? realPathOrNull(resolve(dirname(file), target)) : null;
}

const submoduleCheckout = (gitFolder: string) => follow(join(gitFolder, 'config'), /^\s*worktree\s*=(.+)/m);
const isGitFolder = (path: string) =>
  ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(path, name)));

// A sandbox may have written this `.git` itself, to have its target made writable at the next launch.
// So the target must point back.
function repositoryAt(checkout: string): Repository {
  const entry = join(checkout, '.git');
  if (isDirectory(entry)) {
    const gitFolder = realPathOrNull(entry);
    return {
      checkout,
      gitFolder,
      ownGitFolder: gitFolder,
      isOwner: gitFolder === entry && isGitFolder(entry),
    };
  }
  const own = follow(entry, /^gitdir:(.+)/);
  if (!own) return { checkout, gitFolder: null, ownGitFolder: null, isOwner: false };
  const isLinked = basename(dirname(own)) === 'worktrees';
  const gitFolder = isLinked ? dirname(dirname(own)) : own;
  const pointsBack = isLinked ? follow(join(own, 'gitdir')) === entry : submoduleCheckout(own) === checkout;
  return { checkout, gitFolder, ownGitFolder: own, isOwner: pointsBack && isGitFolder(gitFolder) };
}

/** The repository that `folder` is in. One that holds the whole home directory is not a project's. */
export function findRepository(folder: string, home: string): Repository | null {
  if (!isDirectory(folder)) return null;
  if (lstatSync(join(folder, '.git'), { throwIfNoEntry: false })) return repositoryAt(folder);
  const parent = dirname(folder);
  return isWithin(parent, home) || scratchFolders.includes(parent) ? null : findRepository(parent, home);
}

function foldersIn(parent: string): string[] {
  if (!isDirectory(parent)) return [];
  const entries = readdirSync(parent, { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(parent, name));
}

// A submodule's name may have slashes in it.
function submodulesIn(parent: string): string[] {
  return foldersIn(parent).flatMap((path) => (existsSync(join(path, 'config')) ? path : submodulesIn(path)));
}

function controlsIn(gitFolder: string): GitControl[] {
  const linked = foldersIn(join(gitFolder, 'worktrees'));
  const checkout = submoduleCheckout(gitFolder);
  const readsWorktreeConfig = /worktreeconfig/i.test(readPlainFile(join(gitFolder, 'config')));
  const pointers = [
    ...linked.flatMap((own) => [join(own, 'commondir'), join(own, 'gitdir')]),
    ...linked.flatMap((own) => follow(join(own, 'gitdir')) ?? []),
    ...(checkout ? [join(checkout, '.git')] : []),
  ];
  return [
    { path: join(gitFolder, 'hooks'), ifMissing: 'folder' },
    { path: join(gitFolder, 'config'), ifMissing: 'file' },
    ...pointers.filter((path) => !isDirectory(path)).map((path) => ({ path })),
    ...[gitFolder, ...linked].flatMap((own): GitControl[] => [
      { path: join(own, 'config.worktree'), ifMissing: readsWorktreeConfig ? 'file' : undefined },
      ...submodulesIn(join(own, 'modules')).flatMap(controlsIn),
    ]),
  ];
}

export function gitControls({ checkout, gitFolder }: Repository): GitControl[] {
  const entry = join(checkout, '.git');
  const isOurs = gitFolder !== null && (gitFolder === entry || isGitFolder(gitFolder));
  return [...(isDirectory(entry) ? [] : [{ path: entry }]), ...(isOurs ? controlsIn(gitFolder) : [])];
}

export function createIfMissing({ path, ifMissing }: GitControl): void {
  if (!ifMissing || realPathOrNull(dirname(path)) !== dirname(path)) return;
  try {
    if (ifMissing === 'folder') mkdirSync(path);
    else writeFileSync(path, '', { flag: 'wx' });
  } catch {
    // It exists, or the repository is not ours to change, and then not the sandbox's either.
  }
}

import { existsSync, lstatSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDirectory, isWithin, readIfPossible, realPathOrNull } from '../../system/files.js';
import { scratchFolders } from './known-paths.js';

export interface Repository {
  checkout: string;
  /** The git directory shared by all worktrees. Null if `.git` points to nothing. */
  gitFolder: string | null;
  /** The git directory that holds this checkout's index. */
  ownGitFolder: string | null;
  /** Whether the git directory points back to this checkout. */
  isOwner: boolean;
}

/** A file or directory that controls what git runs on the host, such as its config or hooks. */
export interface GitControl {
  path: string;
  /**
   * What to create if it is missing, since only existing paths can be made read-only. git ignores an empty
   * one.
   */
  ifMissing?: 'folder' | 'file';
  /** For a file that git does not accept empty: content that has no effect. */
  content?: string;
}

// libgit2 takes a path as relative only if it starts with ./ or ../.
const OWN_COMMON_DIR = './\n';

// Reads regular files only: a FIFO put in the file's place would block forever.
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

// A sandbox could have written this `.git` file, to get its target made writable at the next launch. So the
// target must point back to the checkout.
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

/**
 * Finds the repository that contains `folder`. Parent repositories that contain the home directory are
 * ignored.
 */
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

// Recursive, because a submodule's name may contain slashes.
function submodulesIn(parent: string): string[] {
  return foldersIn(parent).flatMap((path) => (existsSync(join(path, 'config')) ? path : submodulesIn(path)));
}

/**
 * `commondir` tells git where to find its config and hooks. One that names its own folder changes nothing, except that
 * git then ignores core.bare and core.worktree. A submodule does without the latter, but other repositories do not.
 */
function commonDirControl(gitFolder: string, isSubmodule: boolean): GitControl {
  const config = readPlainFile(join(gitFolder, 'config'));
  const needsSetting = !isSubmodule && /^\s*(bare\s*=\s*(true|yes|on|1)|worktree\s*=)/im.test(config);
  return {
    path: join(gitFolder, 'commondir'),
    ...(!needsSetting && { ifMissing: 'file', content: OWN_COMMON_DIR }),
  };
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
    commonDirControl(gitFolder, checkout !== null && gitFolder.includes('/modules/')),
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

/** The missing `commondir` files that cannot be created, and so cannot be made read-only. */
export const unprotectedPointers = (repository: Repository) =>
  gitControls(repository)
    .filter(({ path, ifMissing }) => basename(path) === 'commondir' && !ifMissing && !existsSync(path))
    .map(({ path }) => path);

export function createIfMissing({ path, ifMissing, content = '' }: GitControl): void {
  if (!ifMissing || realPathOrNull(dirname(path)) !== dirname(path)) return;
  try {
    if (ifMissing === 'folder') mkdirSync(path);
    else writeFileSync(path, content, { flag: 'wx' });
  } catch {
    // Either it already exists, or we cannot write to the repository and so neither can the sandbox.
  }
}

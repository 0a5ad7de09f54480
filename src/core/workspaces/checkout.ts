import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { repositoryOf } from '../config/repository.js';
import { isDirectory, isFile, readIfPossible } from '../system/files.js';
import type { Checkout } from '../types.js';

/** Reads git's files directly, because spawning git for each workspace would slow down the listing. */
export function checkoutOf(root: string): Checkout | null {
  const dotGit = join(root, '.git');
  const link = isFile(dotGit) ? /^gitdir: (.*)/.exec(readIfPossible(dotGit) ?? '')?.[1] : undefined;
  const headFile = join(link ? resolve(root, link) : dotGit, 'HEAD');
  const head = isFile(headFile) ? readIfPossible(headFile)?.trim() : undefined;
  if (!head) return null;
  const common = link ? repositoryOf(root) : dotGit;
  return {
    branch: /^ref: refs\/heads\/(.*)/.exec(head)?.[1] ?? head.slice(0, 7),
    repository: basename(common) === '.git' ? dirname(common) : common,
  };
}

/** A sandboxed process can create `.git/commondir` to point git at its own config, which can run commands. */
export function isSafeToInspect(root: string): boolean {
  return !(isDirectory(join(root, '.git')) && existsSync(join(root, '.git/commondir')));
}

import { lstatSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { repositoryOf } from '../config/repository.js';
import { isDirectory, isFile, readIfPossible } from '../system/files.js';
import type { Checkout } from '../types.js';
import { reftableRef } from './reftable.js';

/** Reads git's files directly, because spawning git for each workspace would slow down the listing. */
export function checkoutOf(root: string): Checkout | null {
  const dotGit = join(root, '.git');
  const link = isFile(dotGit) ? /^gitdir: (.*)/.exec(readIfPossible(dotGit) ?? '')?.[1] : undefined;
  const gitDir = link ? resolve(root, link) : dotGit;
  const headFile = join(gitDir, 'HEAD');
  const written = isFile(headFile) ? readIfPossible(headFile)?.trim() : undefined;
  // With reftable, the file only keeps older versions of git out.
  const head = written === 'ref: refs/heads/.invalid' ? reftableRef(gitDir, 'HEAD') : written;
  if (!head) return null;
  const common = link ? repositoryOf(root) : dotGit;
  return {
    branch: /^ref: refs\/heads\/(.*)/.exec(head)?.[1] ?? head.slice(0, 7),
    repository: basename(common) === '.git' ? dirname(common) : common,
  };
}

/**
 * A sandboxed process can create `.git/commondir` to point git at its own config, which can run commands.
 * Our sandboxes prevent that with a read-only one that points at the folder itself.
 */
export function isSafeToInspect(root: string): boolean {
  const file = join(root, '.git/commondir');
  const entry = isDirectory(join(root, '.git')) ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  return !entry || (entry.isFile() && readIfPossible(file) === './\n');
}

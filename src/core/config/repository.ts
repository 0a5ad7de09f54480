import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isDirectory, readIfPossible, realPathOrNull } from '../system/files.js';

function gitDirectoryOf(checkout: string): string | null {
  const dotGit = join(checkout, '.git');
  if (isDirectory(dotGit)) return dotGit;
  const own = resolve(checkout, /^gitdir: (.*)/.exec(readIfPossible(dotGit) ?? '')?.[1] ?? '.');
  // Any folder can claim to be a worktree. Only the repository's own link back proves it.
  const linkBack = readIfPossible(join(own, 'gitdir'))?.trimEnd();
  const common = realPathOrNull(resolve(own, readIfPossible(join(own, 'commondir'))?.trimEnd() ?? '.'));
  const isRegistered =
    linkBack &&
    realPathOrNull(resolve(own, linkBack)) === dotGit &&
    realPathOrNull(join(own, '../..')) === common;
  return isRegistered ? common : null;
}

/** The same for a root in every worktree of its repository. Outside git, the root itself. */
export function repositoryOf(root: string): string {
  for (let checkout = root; checkout !== dirname(checkout); checkout = dirname(checkout)) {
    if (!existsSync(join(checkout, '.git'))) continue;
    const git = gitDirectoryOf(checkout);
    return git ? join(git, relative(checkout, root)) : root;
  }
  return root;
}

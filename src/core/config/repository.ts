import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isDirectory, readIfPossible, realPathOrNull } from '../system/files.js';

function gitDirectoryOf(checkout: string): string | null {
  const dotGit = join(checkout, '.git');
  if (isDirectory(dotGit)) return dotGit;
  const gitDir = resolve(checkout, /^gitdir: (.*)/.exec(readIfPossible(dotGit) ?? '')?.[1] ?? '.');
  // Any folder can contain a `.git` file. It is a real worktree only if the repository links back to it.
  const linkBack = readIfPossible(join(gitDir, 'gitdir'))?.trimEnd();
  const common = realPathOrNull(resolve(gitDir, readIfPossible(join(gitDir, 'commondir'))?.trimEnd() ?? '.'));
  const isRegistered =
    linkBack &&
    realPathOrNull(resolve(gitDir, linkBack)) === dotGit &&
    realPathOrNull(join(gitDir, '../..')) === common;
  return isRegistered ? common : null;
}

/** A key for `root` that is the same in every worktree of its repository. Outside git, it is `root` itself. */
export function repositoryOf(root: string): string {
  for (let checkout = root; checkout !== dirname(checkout); checkout = dirname(checkout)) {
    if (!existsSync(join(checkout, '.git'))) continue;
    const git = gitDirectoryOf(checkout);
    return git ? join(git, relative(checkout, root)) : root;
  }
  return root;
}

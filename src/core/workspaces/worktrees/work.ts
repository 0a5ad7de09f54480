import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { trustedProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFile, isWithin } from '../../system/files.js';
import { git, uncommitted } from './git.js';

/**
 * The files that removing a worktree would lose. A declared copy is work once it differs from its source,
 * even if git ignores it. Until then it is one of the `copies`.
 */
export async function workIn(
  call: Call,
  main: string,
  worktree: string,
): Promise<{ work: string[]; copies: string[] }> {
  const declared = (await trustedProject(call, main).catch(() => null))?.file.worktree?.copy ?? [];
  const inside = declared.filter((name) => isWithin(worktree, resolve(worktree, name)));
  const listing =
    inside.length > 0
      ? await git(call, worktree, '--literal-pathspecs', 'ls-files', '-z', '--others', '--', ...inside)
      : '';
  const copied = listing.split('\0').filter((path) => path !== '' && isFile(join(worktree, path)));
  const isUntouched = (path: string) =>
    isFile(join(main, path)) && readFileSync(join(main, path)).equals(readFileSync(join(worktree, path)));
  const copies = new Set(copied.filter(isUntouched));
  const candidates = new Set([...(await uncommitted(call, worktree, 'all')), ...copied]);
  return { work: [...candidates].filter((path) => !copies.has(path)), copies: [...copies] };
}

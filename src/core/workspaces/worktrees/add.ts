import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { withLock } from '../../store/queues.js';
import { hashHex } from '../../system/digest.js';
import { isDirectory, isWithin, nearestRealPath } from '../../system/files.js';
import { safeName } from '../identity.js';
import { git, tryGit, worktreesOf } from './git.js';

export async function checkBranchName(call: Call, cwd: string, branch: string): Promise<void> {
  const { status } = await tryGit(call, cwd, ['check-ref-format', `refs/heads/${branch}`]);
  if (status === 0 && !branch.startsWith('-')) return;
  throw new LeasemuxError(
    'bad_input',
    `"${branch}" cannot be a branch's name.`,
    'Use one without spaces, such as fix/login.',
  );
}

/** Beside the main checkout, as `api-fix-login`. */
function freePath(main: string, branch: string): string {
  const path = join(dirname(main), `${basename(main).replace(/\.git$/, '')}-${safeName(branch, 'branch')}`);
  return existsSync(path) ? `${path}-${hashHex(branch, 4)}` : path;
}

/** The worktree of `branch`, made if there is none. A branch that nobody has starts from HEAD in `cwd`. */
export async function ensureWorktree(
  call: Call,
  cwd: string,
  branch: string,
): Promise<{ path: string; isNew: boolean }> {
  const [main] = await worktreesOf(call, cwd);
  return withLock(call, `worktrees ${main.path}`, async () => {
    const existing = (await worktreesOf(call, cwd)).find((worktree) => worktree.branch === branch);
    if (existing && isDirectory(existing.path)) return { path: existing.path, isNew: false };
    // Its folder was deleted by hand.
    if (existing) await git(call, cwd, 'worktree', 'remove', '--', existing.path);

    const refs = await git(call, cwd, 'for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes');
    const isKnown = refs
      .split('\n')
      .some((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '') === branch);
    const path = freePath(main.path, branch);
    await git(call, cwd, 'worktree', 'add', ...(isKnown ? ['--', path, branch] : ['-b', branch, '--', path]));
    return { path, isNew: true };
  });
}

/** Never over a file of the checkout, and never from or to outside it. Returns warnings. */
export function copyDeclared(names: readonly string[], from: string, to: string): string[] {
  return names.flatMap((name) => {
    const [source, destination] = [resolve(from, name), resolve(to, name)];
    if (!existsSync(source)) return [`worktree.copy: ${name} does not exist, and was not copied.`];
    if (
      !isWithin(from, nearestRealPath(dirname(source))) ||
      !isWithin(to, nearestRealPath(dirname(destination)))
    ) {
      return [`worktree.copy: ${name} is outside the checkout, and was not copied.`];
    }
    mkdirSync(dirname(destination), { recursive: true });
    cpSync(source, destination, { recursive: true, force: false, verbatimSymlinks: true });
    return [];
  });
}

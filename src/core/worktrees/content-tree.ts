// The git tree of a checkout's files as they are now: committed, staged, unstaged and untracked, but not ignored.
// It is built in a copy of the index, so the checkout does not change and the user's own git is never blocked.
import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { unquotePath } from '../format/git-path.js';
import type { Context } from '../context.js';
import type { Environment } from '../system/environment.js';
import { withScratchFolder } from '../workspaces/state-files.js';
import { git, gitLine, splitOn } from './git.js';
import { readRecord } from './record.js';

interface UncommittedPath {
  /** As git quotes it, which also preserves a name that is not UTF-8. */
  quoted: string;
  /** How the file differs from the index. `staged` means that only the index differs, from the commit. */
  change: 'staged' | 'written' | 'deleted';
}

export interface CheckoutState {
  /** Null before the first commit. */
  head: string | null;
  uncommitted: UncommittedPath[];
}

/** The number of fields before the path, for each kind of line in `git status --porcelain=v2`. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 };

function parseStatus(output: string, copies: ReadonlySet<string>): CheckoutState {
  const uncommitted = splitOn('\n', output).flatMap((line): UncommittedPath[] => {
    const fields = line.split(' ');
    const [kind = '', states = ''] = fields;
    const skipped = FIELDS_BEFORE_PATH[kind];
    if (skipped === undefined) return [];
    const quoted = fields.slice(skipped).join(' ');
    if (kind !== '?' && kind !== '1') return [{ quoted, change: 'written' }];
    if (kind === '1')
      return [{ quoted, change: states[1] === '.' ? 'staged' : states[1] === 'D' ? 'deleted' : 'written' }];
    const path = unquotePath(quoted);
    // git lists a nested repository as a folder.
    return path.endsWith('/') || copies.has(path) ? [] : [{ quoted, change: 'written' }];
  });
  return { head: /^# branch\.oid ([0-9a-f]+)$/m.exec(output)?.[1] ?? null, uncommitted };
}

/** Leaves out untracked nested repositories, and untracked copies from `worktree.copy`, which often hold secrets. */
export async function checkoutState(context: Context, root: string): Promise<CheckoutState> {
  const output = await git(context, root, [
    ...['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=true', 'status'],
    ...['--porcelain=v2', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'],
    '--ignore-submodules=dirty',
  ]);
  return parseStatus(output, new Set(readRecord(context, root)?.copied.map(([path]) => path)));
}

function copyIndex(from: string, to: string): void {
  const original = statSync(from, { throwIfNoEntry: false });
  if (!original) return;
  copyFileSync(from, to);
  // git rereads a file that is as new as the index, so the copy must not look newer.
  utimesSync(to, original.atime, Math.floor(original.mtimeMs / 1000));
}

export interface TreeOptions {
  /** The result of `checkoutState`, if you have it already. */
  state?: CheckoutState;
  /** The checkout's git folder, if you know it. */
  gitDir?: string;
  /** Can name another object folder. By default, new objects are written to the repository. */
  env?: Environment;
}

/** The id of the tree. `root` is the top folder of the checkout. */
export async function contentTree(
  context: Context,
  root: string,
  options: TreeOptions = {},
): Promise<string> {
  const { head, uncommitted } = options.state ?? (await checkoutState(context, root));
  if (head && uncommitted.length === 0) return gitLine(context, root, ['rev-parse', `${head}^{tree}`]);

  const gitDir = options.gitDir ?? (await gitLine(context, root, ['rev-parse', '--absolute-git-dir']));
  return withScratchFolder(context, async (folder) => {
    const env = { ...options.env, GIT_INDEX_FILE: join(folder, 'index') };
    const onCopy = (args: string[], input?: string) =>
      git(context, root, ['-c', 'core.splitIndex=false', '-c', 'core.fsmonitor=false', ...args], {
        env,
        input,
      });
    const update = async (change: UncommittedPath['change'], ...flags: string[]) => {
      const lines = uncommitted.filter((path) => path.change === change).map(({ quoted }) => `${quoted}\n`);
      if (lines.length > 0) await onCopy(['update-index', ...flags, '--stdin'], lines.join(''));
    };
    copyIndex(join(gitDir, 'index'), env.GIT_INDEX_FILE);
    await update('deleted', '--force-remove');
    await update('written', '--add', '--remove', '--replace');
    return (await onCopy(['write-tree'])).trim();
  });
}

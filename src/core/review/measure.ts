// How one worktree differs from its base. If nothing has changed since the last call, this costs one `git status`.
import { lstatSync } from 'node:fs';
import type { Context } from '../context.js';
import { unquoteBytes } from '../format/git-path.js';
import type { ChangedFile } from '../format/patch.js';
import { hashHex } from '../system/digest.js';
import type { Base } from '../worktrees/base.js';
import { type CheckoutState, checkoutState, contentTree } from '../worktrees/content-tree.js';
import { git, splitOn } from '../worktrees/git.js';
import type { Worktree } from '../worktrees/repository.js';
import { changedFiles, mergeBaseOf } from './changes.js';
import type { Memo } from './memo.js';
import type { ObjectCache } from './objects.js';

export interface Measurement {
  head: string | null;
  /** The content, including uncommitted work. */
  tree: string;
  uncommitted: number;
  ahead: number;
  behind: number;
  mergeBase: string;
  files: ChangedFile[];
}

/** A file that is written twice within one tick of the file system's clock keeps its time. */
const tickMs = (timeMs: number) => (timeMs % 1000 === 0 ? 2000 : 50);

/** Changes whenever the content does. Undefined if the files' metadata cannot prove that. */
function fingerprintOf(root: string, { head, uncommitted }: CheckoutState): string | undefined {
  const now = Date.now();
  const stamps = [];
  for (const { quoted, change } of uncommitted) {
    const path = Buffer.concat([Buffer.from(`${root}/`), unquoteBytes(quoted)]);
    const stats = change === 'deleted' ? undefined : statsOf(path);
    // A submodule's folder does not change with its commit.
    if (stats && (stats.isDirectory() || now - stats.ctimeMs < tickMs(stats.ctimeMs))) return undefined;
    stamps.push([quoted, change, stats?.ino, stats?.size, stats?.ctimeMs]);
  }
  return hashHex(JSON.stringify([head, stamps]), 32);
}

function statsOf(path: Buffer) {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

async function compareHistory(context: Context, cwd: string, head: string | null, base: string | null) {
  if (head === null || base === null || head === base)
    return { ahead: 0, behind: 0, mergeBase: await mergeBaseOf(context, cwd, head, base) };
  const listing = await git(context, cwd, [
    'rev-list',
    '--left-right',
    '--boundary',
    `${base}...${head}`,
    '--',
  ]);
  const commits = splitOn('\n', listing);
  const marked = (mark: string) => commits.filter((line) => line.startsWith(mark));
  // Each merge base is on the boundary, so a single commit there spares a second command.
  const [shared, another] = marked('-');
  const mergeBase = shared && !another ? shared.slice(1) : await mergeBaseOf(context, cwd, head, base);
  return { ahead: marked('>').length, behind: marked('<').length, mergeBase };
}

export async function measure(
  context: Context,
  { path: cwd, gitDir }: Worktree,
  base: Base | undefined,
  { cache, memo }: { cache: ObjectCache; memo: Memo },
): Promise<Measurement> {
  const state = await checkoutState(context, cwd);
  const { head } = state;
  const fingerprint = fingerprintOf(cwd, state);
  const readTree = () => contentTree(context, cwd, { state, gitDir, env: cache.env });
  const [tree, history] = await Promise.all([
    fingerprint === undefined ? readTree() : memo.getOr(`tree ${fingerprint}`, readTree),
    memo.getOr(`history ${head} ${base?.commit}`, () =>
      compareHistory(context, cwd, head, base?.commit ?? null),
    ),
  ]);
  const from = history.mergeBase;
  const files =
    from === head && state.uncommitted.length === 0
      ? []
      : await memo.getOr(`files ${from} ${tree}`, () =>
          changedFiles(context, { cwd, cache, from, to: tree }),
        );
  return { head, tree, uncommitted: state.uncommitted.length, ...history, files };
}

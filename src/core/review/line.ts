// Finds the line that a comment on the command line refers to.
import { relative, resolve } from 'node:path';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { plural } from '../format/text.js';
import { limits } from '../limits.js';
import { isWithin } from '../system/files.js';
import { tryGit } from '../worktrees/git.js';
import { changedFiles } from './changes.js';
import type { ReviewedCheckout } from './checkout.js';
import { currentVersion } from './diff.js';
import { openObjectCache } from './objects.js';

export interface LineRef {
  file: string;
  line: number;
  removed?: boolean;
}

/** `file` is relative to the top of the checkout or, failing that, to the current directory. */
export async function findLine(
  call: Call,
  checkout: ReviewedCheckout,
  { file, line, removed }: LineRef,
): Promise<{ path: string; code: string }> {
  const cwd = checkout.worktree.path;
  const { tree, mergeBase } = await currentVersion(call, checkout);
  const cache = openObjectCache(call, checkout.repository);
  const changes = removed ? await changedFiles(call, { cwd, cache, from: mergeBase, to: tree }) : [];
  const candidates = [resolve(cwd, file), resolve(call.cwd, file)].filter((path) => isWithin(cwd, path));
  for (const path of candidates.map((candidate) => relative(cwd, candidate))) {
    const oldPath = changes.find((change) => change.path === path)?.oldPath ?? path;
    const args = ['cat-file', 'blob', removed ? `${mergeBase}:${oldPath}` : `${tree}:${path}`];
    const { status, stdout } = await tryGit(call, cwd, args, { env: cache.env, maxBytes: limits.diffBytes });
    if (status !== 0) continue;
    const lines = stdout === '' ? [] : stdout.replace(/\n$/, '').split('\n');
    const code = lines[line - 1];
    if (code !== undefined) return { path, code };
    throw new LeasemuxError(
      'bad_input',
      `${path} has ${plural(lines.length, 'line')}, and no line ${line}.`,
      'Run: lmx diff',
    );
  }
  throw new LeasemuxError(
    'not_found',
    `${cwd} has no file ${file} to comment on.`,
    'For a deleted file, use --removed. To list the changed files, run: lmx diff --stat',
  );
}

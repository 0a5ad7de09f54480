// The differences between two git trees.
import type { Context } from '../context.js';
import { type ChangedFile, splitPatch } from '../format/patch.js';
import { limits } from '../limits.js';
import { git, gitLine, gitValue, tryGit } from '../worktrees/git.js';
import type { ObjectCache } from './objects.js';

export interface Comparison {
  cwd: string;
  cache: ObjectCache;
  /** The id of a commit or a tree. */
  from: string;
  to: string;
}

const statuses: Record<string, ChangedFile['status']> = {
  A: 'added',
  D: 'deleted',
  R: 'renamed',
  T: 'type_changed',
};

const SETTINGS = [
  'core.quotePath=false',
  'diff.suppressBlankEmpty=false',
  // git treats a larger file as binary. Comparing its lines could take gigabytes.
  `core.bigFileThreshold=${limits.diffBytes}`,
];

const diffTree = ({ from, to }: Comparison, ...format: string[]) => [
  ...SETTINGS.flatMap((setting) => ['-c', setting]),
  ...['diff-tree', '-r', '--find-renames'],
  ...['--no-ext-diff', '--no-textconv', '--ignore-submodules=none', ...format, from, to, '--'],
];

/** Parses `--raw --numstat -z`, which lists every file in the first format and then in the second. */
function parseChanges(output: string): ChangedFile[] {
  const fields = output.split('\0').reverse();
  const next = () => fields.pop() ?? '';
  const entries = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = statuses[next().split(' ')[4]?.[0] ?? ''] ?? 'modified';
    const oldPath = status === 'renamed' ? next() : null;
    entries.push({ path: next(), oldPath, status });
  }
  return entries.map((entry) => {
    const [added, removed] = next().split('\t');
    if (entry.oldPath !== null) fields.length -= 2;
    return { ...entry, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' };
  });
}

export async function changedFiles(context: Context, comparison: Comparison): Promise<ChangedFile[]> {
  const { cwd, cache } = comparison;
  const args = diffTree(comparison, '--raw', '--numstat', '-z');
  return parseChanges(await git(context, cwd, args, { env: cache.env }));
}

/** More is read than can be shown, so that one large file does not cost the files after it their text. */
const READ_BYTES = 4 * limits.diffBytes;

const blobsIn = (patch: string) => /^index (\w+)\.\.(\w+)/m.exec(patch)?.slice(1) ?? [];

async function largeBlobs(context: Context, { cwd, cache }: Comparison, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const options = { env: cache.env, input: `${ids.join('\n')}\n` };
  const sizes = (await git(context, cwd, ['cat-file', '--batch-check=%(objectsize)'], options)).split('\n');
  return new Set(ids.filter((_, index) => Number(sizes[index]) > limits.diffBytes));
}

/** The patch of each of `files`, which come from `changedFiles`. Undefined for a file that is too large to read. */
export async function patchesOf(
  context: Context,
  comparison: Comparison,
  files: readonly ChangedFile[],
): Promise<(string | undefined)[]> {
  const { cwd, cache } = comparison;
  const args = diffTree(comparison, '--patch');
  const options = { env: cache.env, maxBytes: READ_BYTES };
  const { status, stdout, timedOut } = await tryGit(context, cwd, args, options);
  const isCut = status === null && !timedOut;
  const texts = splitPatch(status === 0 || isCut ? stdout : await git(context, cwd, args, options), files);
  if (isCut) texts.pop();
  const blobs = files.map(({ binary }, index) => (binary ? blobsIn(texts[index] ?? '') : []));
  const large = await largeBlobs(context, comparison, blobs.flat());
  return blobs.map((ids, index) => (ids.some((id) => large.has(id)) ? undefined : texts[index]));
}

/** Where the changes of `head` start: its merge base with `base`, or the empty tree if they share no commit. */
export async function mergeBaseOf(
  context: Context,
  cwd: string,
  head: string | null,
  base: string | null,
): Promise<string> {
  const shared =
    head === base || head === null || base === null
      ? head
      : await gitValue(context, cwd, ['merge-base', base, head]);
  return shared ?? gitLine(context, cwd, ['hash-object', '-t', 'tree', '/dev/null']);
}

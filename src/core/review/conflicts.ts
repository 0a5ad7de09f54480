// Predicts merge conflicts with `git merge-tree`, which touches no checkout.
import type { Context } from '../context.js';
import { tryGit } from '../worktrees/git.js';
import type { ObjectCache } from './objects.js';

const MERGE = [
  'merge-tree',
  '--write-tree',
  '--allow-unrelated-histories',
  '--name-only',
  '--no-messages',
  '-z',
];
const USAGE_ERROR = 129;

/** Each merge prints its status, its tree, the files in conflict and an empty field. */
function parseBatch(output: string): string[][] {
  return output
    .split('\0\0')
    .slice(0, -1)
    .map((merge) => merge.split('\0').slice(2));
}

/**
 * The files in conflict for each pair of commits. Undefined where git cannot tell, as before version 2.38. From 2.39,
 * one process does all the merges.
 */
export async function conflictsOf(
  context: Context,
  cwd: string,
  { env }: ObjectCache,
  pairs: readonly (readonly [string, string])[],
): Promise<(string[] | undefined)[]> {
  if (pairs.length === 0) return [];
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const batch = await tryGit(context, cwd, [...MERGE, '--stdin'], { env, input });
  if (batch.status === 0) return parseBatch(batch.stdout);

  const results: (string[] | undefined)[] = [];
  for (const pair of pairs) {
    const { status, stdout } = await tryGit(context, cwd, [...MERGE, ...pair], { env });
    if (status === USAGE_ERROR) return pairs.map(() => undefined);
    results.push(stdout === '' ? undefined : stdout.split('\0').slice(1).filter(Boolean));
  }
  return results;
}

/** The paths that one side has changed. */
export interface ChangedPaths {
  files: ReadonlySet<string>;
  /** The folders that contain them. */
  folders: ReadonlySet<string>;
  /** The folders that it has moved files out of. git moves the other side's new files along with them. */
  vacated: ReadonlySet<string>;
}

/** `a` and `a/b` for `a/b/c`. */
export const parentsOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

export function changedPaths(changes: readonly { path: string; oldPath: string | null }[]): ChangedPaths {
  const files = changes.flatMap(({ path, oldPath }) => (oldPath === null ? [path] : [oldPath, path]));
  const vacated = changes.flatMap(({ path, oldPath }) =>
    parentsOf(oldPath ?? '').filter((folder) => !path.startsWith(`${folder}/`)),
  );
  return { files: new Set(files), folders: new Set(files.flatMap(parentsOf)), vacated: new Set(vacated) };
}

const shared = (a: ReadonlySet<string>, b: ReadonlySet<string>) => [...a].filter((path) => b.has(path));

/** The files that both sides have changed, or that are a folder on the other side. */
export const overlapOf = (a: ChangedPaths, b: ChangedPaths): string[] =>
  [
    ...new Set([...shared(a.files, b.files), ...shared(a.files, b.folders), ...shared(b.files, a.folders)]),
  ].sort();

/** False if the two cannot conflict, which spares most pairs of worktrees a merge. */
export const mayConflict = (a: ChangedPaths, b: ChangedPaths): boolean =>
  [overlapOf(a, b), shared(a.vacated, b.folders), shared(b.vacated, a.folders)].some(
    ({ length }) => length > 0,
  );

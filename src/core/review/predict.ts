// Which worktrees will conflict with their base, and with each other.
import type { Context } from '../context.js';
import type { Base } from '../worktrees/base.js';
import { changedFiles } from './changes.js';
import { type ChangedPaths, changedPaths, conflictsOf, mayConflict, overlapOf } from './conflicts.js';
import type { Measurement } from './measure.js';
import type { Memo } from './memo.js';
import { type ObjectCache, temporaryCommit } from './objects.js';

export interface Conflict {
  /** The base, or the other worktree's branch. */
  with: string;
  files: string[];
  /** `overlap` means only that both have changed these files, because git could not try the merge. */
  kind: 'conflict' | 'overlap';
}

export interface Candidate {
  name: string;
  base: Base | undefined;
  measured: Measurement;
}

interface Site {
  cwd: string;
  cache: ObjectCache;
  memo: Memo;
}

interface Side {
  name: string;
  /** Identifies its history and content. */
  key: string;
  commit(): Promise<string>;
  paths(): Promise<ChangedPaths>;
  conflicts: Conflict[];
}

function once<T>(compute: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => (result ??= compute());
}

function worktreeSide(
  context: Context,
  { cwd, cache, memo }: Site,
  name: string,
  measured: Measurement,
  head: string,
): Side {
  const { tree, uncommitted, files } = measured;
  const key = `${head}+${tree}`;
  const commit = () =>
    memo.getOr(`commit ${key}`, () => temporaryCommit(context, cwd, cache, { tree, parent: head }));
  return {
    name,
    key,
    commit: once(async () => (uncommitted === 0 ? head : commit())),
    paths: once(() => Promise.resolve(changedPaths(files))),
    conflicts: [],
  };
}

function baseSide(context: Context, { cwd, cache }: Site, { name, commit }: Base, from: string): Side {
  return {
    name,
    key: commit,
    commit: () => Promise.resolve(commit),
    paths: async () => changedPaths(await changedFiles(context, { cwd, cache, from, to: commit })),
    conflicts: [],
  };
}

const mergeKey = ([a, b]: readonly [Side, Side]) => `merge ${a.key} ${b.key}`;

async function mergeAll(context: Context, { cwd, cache, memo }: Site, pairs: [Side, Side][]): Promise<void> {
  const unknown = pairs.filter((pair) => memo.get(mergeKey(pair)) === undefined);
  const commits = await Promise.all(unknown.map(([a, b]) => Promise.all([a.commit(), b.commit()])));
  const results = await conflictsOf(context, cwd, cache, commits);
  unknown.forEach((pair, index) => results[index] && memo.set(mergeKey(pair), [...new Set(results[index])]));
}

/** The conflicts of each candidate, in order: first that with its base, then those with the others. */
export async function predictConflicts(
  context: Context,
  site: Site,
  candidates: readonly Candidate[],
): Promise<Conflict[][]> {
  const sides = new Map<Candidate, Side>();
  const withBase: [Side, Side][] = [];
  const withEachOther: [Side, Side][] = [];
  for (const candidate of candidates) {
    const { name, base, measured } = candidate;
    if (measured.head === null || measured.files.length === 0) continue;
    const side = worktreeSide(context, site, name, measured, measured.head);
    if (base && measured.behind > 0) withBase.push([side, baseSide(context, site, base, measured.mergeBase)]);
    for (const other of sides.values())
      if (mayConflict(await other.paths(), await side.paths())) withEachOther.push([other, side]);
    sides.set(candidate, side);
  }

  await mergeAll(context, site, [...withBase, ...withEachOther]);
  for (const pair of [...withBase, ...withEachOther]) {
    const [a, b] = pair;
    const merged = site.memo.get<string[]>(mergeKey(pair));
    const files = merged ?? overlapOf(await a.paths(), await b.paths());
    if (files.length === 0) continue;
    const kind = merged ? 'conflict' : 'overlap';
    // A worktree that is the other's base has been compared with it already.
    const add = (side: Side, { name }: Side) => {
      side.conflicts = [
        ...side.conflicts.filter((known) => known.with !== name),
        { with: name, files, kind },
      ];
    };
    add(a, b);
    add(b, a);
  }
  return candidates.map((candidate) => sides.get(candidate)?.conflicts ?? []);
}

// Saves what only a worktree has. Its files go to the state folder, so no untracked or ignored one enters git's objects.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../context.js';
import { unquoteBytes } from '../../format/git-path.js';
import { limits } from '../../limits.js';
import { isDirectory, makeFolder, readIfPossible } from '../../system/files.js';
import { checkoutState } from '../../worktrees/content-tree.js';
import { inGitDir, readContents, scanFolders } from '../../worktrees/contents.js';
import { classifyCopies } from '../../worktrees/edited-copies.js';
import { git, gitLine, gitValue, splitOn, tryGit } from '../../worktrees/git.js';
import type { Repository, Worktree } from '../../worktrees/repository.js';
import { isLinkedTo } from '../../worktrees/safe-delete.js';
import { copyFolder, copyNamed, existsIn, rawName, sizeIn } from './copy-files.js';
import { type Discarded, placesOf } from './records.js';

/** The commit that holds the others is ours, and must not depend on the user having set a name. */
const IDENTITY = ['-c', 'user.name=leasemux', '-c', 'user.email=leasemux@localhost'];

/** The exact names of the ignored files, for those that are not UTF-8. */
async function ignoredAsBytes(context: Context, path: string): Promise<Buffer[]> {
  const args = [
    '-c',
    'core.quotePath=true',
    'ls-files',
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  ];
  return splitOn('\n', await git(context, path, args))
    .filter((quoted) => !/\/"?$/.test(quoted))
    .map(unquoteBytes);
}

/** The files that a checkout of the index would not bring back, apart from ignored ones that look generated. */
async function ownFiles(context: Context, repository: Repository, worktree: Worktree): Promise<string[]> {
  const { path } = worktree;
  if (!isDirectory(path)) return [];
  // git cannot tell what has changed, so everything is saved.
  if (!isLinkedTo(worktree)) return readdirSync(path, 'buffer').map(rawName);
  const [state, contents] = await Promise.all([checkoutState(context, path), readContents(context, path)]);
  const copies = await classifyCopies(context, repository, path, contents);
  const isGarbled = contents.ignored.some((name) => name.includes('\ufffd'));
  const ignored = [...contents.ignored, ...(isGarbled ? await ignoredAsBytes(context, path) : [])];
  const names = [
    ...state.uncommitted.map(({ quoted }) => unquoteBytes(quoted)),
    ...contents.uncommitted,
    ...copies.keys(),
    ...ignored.filter((name) => (sizeIn(path, rawName(name)) ?? Infinity) <= limits.keptIgnoredBytes),
    ...scanFolders(path).repositories,
  ];
  return [...new Set(names.map((name) => rawName(name).replace(/\/$/, '')))];
}

/** The object ids in a worktree's git folder: its reflog, its own refs, and the state of a rebase or merge. */
function idsIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (/^(modules|index|sharedindex\..*)$/.test(entry.name)) return [];
    if (entry.isDirectory()) return idsIn(path);
    return (entry.isFile() && readIfPossible(path)?.match(/\b([0-9a-f]{40}|[0-9a-f]{64})\b/g)) || [];
  });
}

/** Points `ref` at a commit that refers to every commit and staged file of the worktree. */
async function keepObjects(context: Context, { removal }: Discarded, ref: string): Promise<void> {
  const { common, gitDir, branch } = removal;
  const own = (...args: string[]) => tryGit(context, gitDir, [...inGitDir(gitDir), ...args]);
  const objectsIn = async (...args: string[]) =>
    [...(await own(...args)).stdout.matchAll(/^1[02]\d{4} (?:blob )?([0-9a-f]+)/gm)].map(([, id]) => id);
  const committed = new Set(await objectsIn('ls-tree', '-r', '--full-tree', 'HEAD'));
  const staged = new Set((await objectsIn('ls-files', '--stage')).filter((id) => !committed.has(id)));
  const head = await gitValue(context, gitDir, [
    ...inGitDir(gitDir),
    'rev-parse',
    '--verify',
    '--quiet',
    'HEAD',
  ]);
  const candidates = new Set([head, branch?.tip, ...idsIn(gitDir), ...staged].filter(Boolean));
  const input = [...candidates].map((id) => `${id}\n`).join('');
  const objects = splitOn('\n', await git(context, common, ['cat-file', '--batch-check'], { input }));
  const ofType = (type: string) =>
    objects.map((line) => line.split(' ')).flatMap(([id = '', is]) => (is === type ? id : []));

  const entries = [
    ...ofType('blob').map((id) => `100644 blob ${id}\t${id}\n`),
    ...ofType('tree').map((id) => `040000 tree ${id}\t${id}\n`),
  ];
  const tree = await gitLine(context, common, ['mktree'], { input: entries.join('') });
  const parents = ofType('commit').flatMap((id) => ['-p', id]);
  const commit = await gitLine(context, common, [
    ...[...IDENTITY, 'commit-tree', '--no-gpg-sign', ...parents],
    ...['-m', `Discarded worktree ${removal.path}`, tree],
  ]);
  await git(context, common, ['update-ref', ref, commit]);
}

/** Returns the names of the tracked files that were deleted. */
export async function saveSnapshot(
  context: Context,
  repository: Repository,
  worktree: Worktree,
  discarded: Discarded,
): Promise<string[]> {
  const { path, gitDir } = worktree;
  const places = placesOf(context, discarded.id);
  const names = await ownFiles(context, repository, worktree);
  copyNamed(
    path,
    makeFolder(places.files),
    names.filter((name) => existsIn(path, name)),
  );
  copyFolder(gitDir, places.gitDir);
  // Left by a git that was killed with its terminal.
  rmSync(join(places.gitDir, 'index.lock'), { force: true });
  await keepObjects(context, discarded, places.ref);
  return names.filter((name) => !existsIn(path, name));
}

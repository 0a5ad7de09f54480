// Lists a checkout's contents from git and from the disk. `git status` alone misses several kinds of work.
import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Context } from '../context.js';
import { isDirectory, isFile } from '../system/files.js';
import { declaredFiles, entryAt } from './copies.js';
import { git, splitOn, tryGit, uncommitted } from './git.js';

/** Paths are relative to the checkout, and include what is in its submodules. */
export interface Contents {
  tracked: string[];
  /** Changed or untracked. An untracked repository is one entry. */
  uncommitted: string[];
  /** Ignored files, but not those in a folder that is ignored as a whole. */
  ignored: string[];
  /** Submodules that are checked out, and whose repository is stored elsewhere. */
  submodules: string[];
}

interface IndexEntry {
  tag: string;
  mode: string;
  object: string;
  path: string;
}

const SUBMODULE_MODE = '160000';

async function readIndex(context: Context, root: string): Promise<IndexEntry[]> {
  return splitOn('\0', await git(context, root, ['ls-files', '-z', '--stage', '-v'])).map((line) => {
    const [tag = '', mode = '', object = ''] = line.split(' ', 3);
    return { tag, mode, object, path: line.slice(line.indexOf('\t') + 1) };
  });
}

/** Edits to files that are marked skip-worktree or assume-unchanged. */
async function hiddenEdits(context: Context, root: string, index: IndexEntry[]): Promise<string[]> {
  const marked = index.filter(({ tag, path }) => /[Sa-z]/.test(tag) && entryAt(join(root, path))?.isFile());
  if (marked.length === 0) return [];
  const input = marked
    .map(({ path }) => `"${path.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\n')}"\n`)
    .join('');
  const objects = splitOn('\n', await git(context, root, ['hash-object', '--stdin-paths'], { input }));
  return marked.filter(({ object }, position) => object !== objects[position]).map(({ path }) => path);
}

async function submoduleContents(context: Context, root: string): Promise<Contents> {
  // git does not look inside the folder of a submodule that is not checked out.
  if (!isFile(join(root, '.git')))
    return { tracked: [], uncommitted: declaredFiles(root, ['.']), ignored: [], submodules: [] };
  const contents = await readContents(context, root);
  return { ...contents, submodules: ['.', ...contents.submodules] };
}

export async function readContents(context: Context, root: string): Promise<Contents> {
  const [index, changed, ignored] = await Promise.all([
    readIndex(context, root),
    uncommitted(context, root, 'all', '--ignore-submodules=dirty'),
    git(context, root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']),
  ]);
  const contents: Contents = {
    tracked: index.map(({ path }) => path),
    uncommitted: [...changed, ...(await hiddenEdits(context, root, index))],
    ignored: splitOn('\0', ignored).filter((path) => !path.endsWith('/')),
    submodules: [],
  };
  for (const { mode, path } of index) {
    if (mode !== SUBMODULE_MODE || !entryAt(join(root, path))?.isDirectory()) continue;
    const inner = await submoduleContents(context, join(root, path));
    for (const key of ['tracked', 'uncommitted', 'ignored', 'submodules'] as const)
      contents[key] = contents[key].concat(inner[key].map((file) => join(path, file)));
  }
  return contents;
}

/** Changed files that the checkout's git tree does not show: hidden edits, and uncommitted work in submodules. */
export async function changesOutsideTree(context: Context, root: string): Promise<string[]> {
  const index = await readIndex(context, root);
  const changes = await hiddenEdits(context, root, index);
  for (const { mode, path } of index) {
    if (mode !== SUBMODULE_MODE || !entryAt(join(root, path))?.isDirectory()) continue;
    const inner = await submoduleContents(context, join(root, path));
    changes.push(...inner.uncommitted.map((file) => join(path, file)));
  }
  return changes;
}

export function canEmpty(folder: string | Buffer): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Also searches ignored folders. Paths are handled as bytes, because a file name may not be valid UTF-8. */
export function scanFolders(root: string): { repositories: string[]; readOnly: string[] } {
  const repositories: string[] = [];
  const readOnly: string[] = [];
  const visit = (folder: Buffer) => {
    const path = relative(root, folder.toString());
    if (!canEmpty(folder)) return void readOnly.push(join(root, path));
    const entries = readdirSync(folder, { encoding: 'buffer', withFileTypes: true });
    const has = (name: string) => entries.some((entry) => entry.name.toString() === name);
    const isBare = !path.endsWith('/.git') && ['HEAD', 'objects', 'refs'].every(has);
    if (path !== '' && (has('.git') || isBare)) repositories.push(path);
    for (const entry of entries)
      if (entry.isDirectory()) visit(Buffer.concat([folder, Buffer.from('/'), entry.name]));
  };
  visit(Buffer.from(root));
  return { repositories, readOnly };
}

/** The repositories under a git folder's `modules`. A submodule's name may have slashes in it. */
function modulesIn(folder: string): string[] {
  if (!isDirectory(folder)) return [];
  if (existsSync(join(folder, 'HEAD'))) return [folder, ...modulesIn(join(folder, 'modules'))];
  return readdirSync(folder).flatMap((name) => modulesIn(join(folder, name)));
}

/** With `--work-tree`, git does not need the checkout that the repository's config names. */
export const inGitDir = (gitDir: string) => [`--git-dir=${gitDir}`, `--work-tree=${gitDir}`];

/** A linked worktree has its own clone of each submodule, which is deleted with it. */
export async function submodulesWithOwnCommits(
  context: Context,
  gitDir: string,
  mainGitDir: string,
): Promise<string[]> {
  const names: string[] = [];
  for (const clone of modulesIn(join(gitDir, 'modules'))) {
    const input = await git(context, clone, [...inGitDir(clone), 'rev-list', '--all', '--not', '--remotes']);
    if (input === '') continue;
    // Tags and pinned commits need not be on a remote branch, but then the main checkout's clone has them too.
    const mainClone = inGitDir(join(mainGitDir, relative(gitDir, clone)));
    const args = [...mainClone, 'rev-list', '-n1', '--stdin', '--not', '--all'];
    const { status, stdout } = await tryGit(context, mainGitDir, args, { input });
    if (status !== 0 || stdout !== '') names.push(relative(join(gitDir, 'modules'), clone));
  }
  return names;
}

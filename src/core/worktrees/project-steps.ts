// What the trusted project files ask for in a new worktree: the files to copy and the setup commands.
import { join, relative } from 'node:path';
import type { Path } from 'glob';
import { projectFileNames } from '../config/file-names.js';
import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { shellWord } from '../format/text.js';
import { isDirectory, isFile, isWithin } from '../system/files.js';
import { findProject } from '../workspaces/root.js';
import { entryAt } from './copies.js';
import { gitValue } from './git.js';
import { readRepository } from './repository.js';
import { ROOT_VARIABLE } from './setup.js';

export interface ProjectSteps {
  /** Paths from the top of the checkout. */
  copy: string[];
  setup: string[];
}

/** The checkout that `cwd` is in. For a bare repository, that of its default branch if there is one. */
export async function sourceCheckout(call: Call, cwd: string): Promise<string> {
  const toplevel = await gitValue(call, cwd, ['rev-parse', '--show-toplevel']);
  if (toplevel) return toplevel;
  const { main, linked } = await readRepository(call, cwd);
  const head = await gitValue(call, cwd, ['symbolic-ref', '--quiet', 'HEAD']);
  return (linked.find(({ branch, path }) => `refs/heads/${branch}` === head && isDirectory(path)) ?? main)
    .path;
}

/** The folder below `source` whose own project file covers `cwd`, as a package of a monorepo has. */
export function packageOf({ paths }: Call, source: string, cwd: string): string | undefined {
  const project = findProject(cwd, paths.home);
  const isPackage =
    project && isWithin(source, project) && projectFileNames.some((name) => isFile(join(project, name)));
  return (isPackage && relative(source, project)) || undefined;
}

/** A name that exists is not a pattern, and a pattern without matches is kept, so that the copy reports it. */
async function expandCopies(folder: string, entries: readonly string[]): Promise<string[]> {
  if (entries.length === 0) return [];
  const { glob, hasMagic } = await import('glob');
  const expand = async (entry: string) => {
    const isPattern = hasMagic(entry, { magicalBraces: true }) && !/^\/|\.\.\//.test(entry);
    if (!isPattern || entryAt(join(folder, entry))) return [entry];
    const isSkipped = (path: Path) =>
      path.name === '.git' ||
      (path.name === 'node_modules' && !entry.includes(path.name)) ||
      (path.relative() !== '' && path.isDirectory() && entryAt(join(path.fullpath(), '.git')) !== undefined);
    const ignore = { ignored: isSkipped, childrenIgnored: isSkipped };
    const matches = await glob(entry, { cwd: folder, dot: true, ignore });
    return matches.length > 0 ? matches.sort() : [entry];
  };
  return (await Promise.all(entries.map(expand))).flat();
}

async function stepsIn(call: Call, source: string, folder: string): Promise<ProjectSteps> {
  const { copy = [], setup = [] } = (await trustedProject(call, join(source, folder)))?.file.worktree ?? {};
  const names = await expandCopies(join(source, folder), copy);
  return { copy: names.map((name) => (name.startsWith('/') ? name : join(folder, name))), setup };
}

/** Those of the checkout's project file, then those of the package's. */
export async function projectSteps(call: Call, source: string, inPackage?: string): Promise<ProjectSteps> {
  const top = await stepsIn(call, source, '.');
  if (inPackage === undefined) return top;
  const own = await stepsIn(call, source, inPackage);
  // An earlier command may have changed the directory.
  const enter = `cd "$${ROOT_VARIABLE}"/${shellWord(inPackage)}`;
  return {
    copy: [...top.copy, ...own.copy],
    setup: [...top.setup, ...(own.setup.length > 0 ? [enter, ...own.setup] : [])],
  };
}

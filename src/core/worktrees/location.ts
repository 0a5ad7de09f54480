// Chooses the folder of a new worktree.
import { basename, dirname, join, relative } from 'node:path';
import type { Context } from '../context.js';
import { hashHex } from '../system/digest.js';
import { expandHome } from '../system/environment.js';
import { isWithin, nearestRealPath } from '../system/files.js';
import { safeName } from '../workspaces/identity.js';
import { gitValue } from './git.js';

export interface Surroundings {
  main: { path: string; isBare: boolean };
  /** For a submodule, the outermost checkout that contains it. */
  superproject?: string;
  home: string;
  /** The `worktree_dir` preference, as an absolute path. */
  preferred?: string;
}

/** Used when the usual place is hidden, as for a repository in ~/.config. */
const FALLBACK_FOLDER = 'worktrees';

const isHidden = (path: string, home: string) =>
  /(^|\/)\./.test(isWithin(home, path) ? relative(home, path) : path);

/** The usual path, such as `api-fix-login` beside the main checkout, and the one to use if that is taken. */
export function candidatePaths(
  { main, superproject, home, preferred }: Surroundings,
  branch: string,
): [string, string] {
  // In the `.bare` layout the parent folder is the project, and holds only its worktrees.
  const hasProjectFolder = main.isBare && basename(main.path).startsWith('.') && dirname(main.path) !== home;
  const project = hasProjectFolder ? dirname(main.path) : main.path;
  const usualFolder = dirname(superproject ?? main.path);
  const isUsable = !isHidden(usualFolder, home) && project !== home;
  const folder = preferred ?? (isUsable ? usualFolder : join(home, FALLBACK_FOLDER));
  const owners = folder === project ? [] : [superproject ?? [], project].flat();
  const prefixes = owners.map((path) => basename(path, '.git').replace(/^\.+/, ''));
  const usual = join(folder, [...prefixes, safeName(branch, 'branch')].filter(Boolean).join('-'));
  return [usual, `${usual}-${hashHex(branch, 4)}`];
}

async function outermostSuperproject(context: Context, checkout: string): Promise<string | undefined> {
  const parent = await gitValue(context, checkout, ['rev-parse', '--show-superproject-working-tree']);
  return parent && ((await outermostSuperproject(context, parent)) ?? parent);
}

export async function surroundingsOf(context: Context, main: Surroundings['main']): Promise<Surroundings> {
  const home = nearestRealPath(context.paths.home);
  const preferred = context.preferences().worktree_dir;
  return {
    main,
    superproject: await outermostSuperproject(context, main.path),
    home,
    preferred: preferred ? nearestRealPath(expandHome(preferred, home)) : undefined,
  };
}

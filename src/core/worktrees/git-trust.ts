// Decides which of git's settings to use. A confined agent can write to its checkout and to most of the git folder,
// so a program that is named only there, or kept there, must never run outside the sandbox.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Context } from '../context.js';
import { shellWord } from '../format/text.js';
import { isDirectory, isFile, isWithin, nearestRealPath, readIfPossible } from '../system/files.js';
import { readRecord } from './record.js';

export interface GitLocation {
  /** The folder that has the `.git`, or a git folder itself. */
  top: string;
  common: string;
  isLinked: boolean;
  /** Whether the repository's own config is the user's. */
  isTrusted: boolean;
}

export interface Setting {
  scope: string;
  key: string;
  value: string;
}

function follow(file: string, pattern: RegExp): string | undefined {
  const target = isFile(file) ? pattern.exec(readIfPossible(file) ?? '')?.[1] : undefined;
  return target === undefined ? undefined : nearestRealPath(resolve(dirname(file), target));
}

function foldersAt(top: string): { own: string; common: string } | undefined {
  const dotGit = join(top, '.git');
  const isGitFolder = () =>
    isFile(join(top, 'HEAD')) && ['objects', 'commondir'].some((name) => existsSync(join(top, name)));
  const own = isDirectory(dotGit)
    ? nearestRealPath(dotGit)
    : (follow(dotGit, /^gitdir: (.+)/) ?? (isGitFolder() ? top : undefined));
  return own === undefined ? undefined : { own, common: follow(join(own, 'commondir'), /^(.+)/) ?? own };
}

function enclosing(folder: string): { top: string; own: string; common: string } | undefined {
  const found = foldersAt(folder);
  if (found) return { top: folder, ...found };
  return dirname(folder) === folder ? undefined : enclosing(dirname(folder));
}

/** Reads files only. Undefined outside a repository. */
export function locateGit(context: Context, cwd: string): GitLocation | undefined {
  const found = enclosing(nearestRealPath(resolve(cwd)));
  if (!found) return undefined;
  const { top, own, common } = found;
  const isLinked = own !== common;
  const record = readRecord(context, top);
  const source = record && foldersAt(record.source);
  const outer = dirname(top) === top ? undefined : enclosing(dirname(top));
  const isTrusted = isLinked
    ? dirname(own) === join(common, 'worktrees') &&
      !isWithin(top, common) &&
      (source?.common ?? common) === common
    : // Neither a worktree whose `.git` was replaced, nor a submodule or other repository inside a worktree.
      !record && outer?.own === outer?.common;
  return { top, common, isLinked, isTrusted };
}

/** Where the user's own copy of the repository's scripts is. A bare repository has none. */
function mainCheckoutOf({ top, common, isLinked }: GitLocation): string | undefined {
  if (!isLinked && top !== common) return top;
  return basename(common) === '.git'
    ? dirname(common)
    : follow(join(common, 'config'), /^\s*worktree = (.+)/m);
}

/** Parses `git config --list --show-scope -z`. */
export function parseSettings(listing: string): Setting[] {
  return [...listing.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(
    ([, scope = '', key = '', value = '']) => ({ scope, key, value }),
  );
}

const isUsers = ({ isTrusted }: GitLocation, { scope }: Setting) =>
  scope !== 'worktree' && (scope !== 'local' || isTrusted);

const usersValue = (location: GitLocation, settings: readonly Setting[], wanted: string) =>
  settings.findLast((setting) => setting.key === wanted && isUsers(location, setting))?.value;

/** Each setting that names a program, with a value that runs none of the repository's. */
const programSettings: [RegExp, string][] = [
  [/^filter\..*\.(clean|smudge|process)$/s, ''],
  [/^diff\..*\.textconv$/s, 'cat'],
  [/^(diff\.external|diff\..*\.command|merge\..*\.driver)$/s, 'false'],
  [
    /^(gpg\.(.*\.)?program|gpg\.ssh\.defaultkeycommand|hook\..*\.command|core\.alternaterefscommand)$/s,
    'false',
  ],
];

const transportSettings = /^((remote|url|protocol|credential|http)\.|core\.(sshcommand|askpass|gitproxy)$)/;

/** Points a command such as `sh tools/clean.sh` at the main checkout's copy of the script. */
function withUsersScripts(location: GitLocation, command: string): string {
  const main = mainCheckoutOf(location) ?? location.common;
  return command.replace(/(?<=^|[\s'"])[^\s'";&|<>()$%]+/g, (word, position: number) => {
    const isScript = word.includes('/')
      ? [main, location.top].some((root) => isFile(join(root, word)))
      : position > 0 && isFile(join(main, word));
    return isScript && !isAbsolute(word) ? shellWord(join(main, word)) : word;
  });
}

export interface Overrides {
  settings: Map<string, string>;
  env: Record<string, string>;
}

export function overridesFor(location: GitLocation, settings: readonly Setting[]): Overrides {
  const overrides: Overrides = { settings: new Map(), env: {} };
  for (const setting of settings) {
    const { key, value } = setting;
    const harmless = programSettings.find(([pattern]) => pattern.test(key))?.[1];
    if (harmless !== undefined) {
      const users = usersValue(location, settings, key);
      const wanted = users && location.isLinked ? withUsersScripts(location, users) : (users ?? harmless);
      if (wanted !== value) overrides.settings.set(key, wanted);
    }
    if (isUsers(location, setting)) continue;
    // In a partial clone, any command may fetch.
    if (transportSettings.test(key)) overrides.env.GIT_ALLOW_PROTOCOL = 'none';
    if (key === 'core.worktree' && location.top !== location.common)
      overrides.env.GIT_WORK_TREE = location.top;
  }
  return overrides;
}

/** A relative `core.hooksPath`, as husky sets, is taken from the user's checkout and never from a worktree. */
export function hooksFolderOf(
  location: GitLocation,
  settings: readonly Setting[],
  { home, checkout = mainCheckoutOf(location) }: { home: string; checkout?: string },
): string | undefined {
  if (!location.isTrusted) return undefined;
  const path = usersValue(location, settings, 'core.hookspath') ?? join(location.common, 'hooks');
  if (path.startsWith('~/')) return join(home, path.slice(2));
  return isAbsolute(path) ? path : checkout && join(checkout, path);
}

// Finds the projects in tmuxinator's and tmuxp's own folders. No file is read, so a broken one affects no other.
import { type Dirent, readdirSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import { didYouMean } from '../../format/suggest.js';
import { shellWord } from '../../format/text.js';
import { type Environment, expandHome } from '../../system/environment.js';
import { isFile, realPathOrNull } from '../../system/files.js';

export type Tool = 'tmuxinator' | 'tmuxp';

export interface NamedProject {
  tool: Tool;
  /** The file's path inside the tool's folder, without its extension: `api` or `work/api`. */
  name: string;
  path: string;
}

interface Caller {
  env: Environment;
  cwd: string;
  paths: { home: string; config: string };
}

/** `extensions` are in each tool's order of preference. */
const tools = [
  { tool: 'tmuxinator', variable: 'TMUXINATOR_CONFIG', extensions: ['.yaml', '.yml'], hasSubfolders: true },
  {
    tool: 'tmuxp',
    variable: 'TMUXP_CONFIGDIR',
    extensions: ['.yaml', '.yml', '.json'],
    hasSubfolders: false,
  },
] as const;

function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !name.startsWith('.'));
  } catch {
    // Both tools skip a folder that is missing or unreadable.
    return [];
  }
}

/** Relative paths. As in tmuxinator, a link to a folder is not followed. */
function filesIn(folder: string, recursive: boolean): string[] {
  return entriesIn(folder).flatMap((entry) => {
    if (!entry.isDirectory()) return entry.name;
    return recursive ? filesIn(join(folder, entry.name), true).map((path) => join(entry.name, path)) : [];
  });
}

/** In each tool's search order. A project hides any later one of the same tool and name. */
export function namedProjects({ env, cwd, paths: { home, config } }: Caller): NamedProject[] {
  return tools.flatMap(({ tool, variable, extensions, hasSubfolders }) => {
    const chosen = env[variable] ? [resolve(cwd, expandHome(env[variable], home))] : [];
    const byName = new Map<string, NamedProject>();
    for (const folder of [...chosen, join(config, '..', tool), join(home, `.${tool}`)]) {
      for (const file of filesIn(folder, hasSubfolders).sort()) {
        const name = file.slice(0, file.length - extname(file).length);
        const path = extensions.map((extension) => join(folder, name + extension)).find(isFile);
        if (path && !byName.has(name)) byName.set(name, { tool, name, path });
      }
    }
    return [...byName.values()];
  });
}

/** At most one for each tool. A project in a subfolder also matches without the subfolder, as in tmuxinator. */
export function projectsNamed(projects: readonly NamedProject[], given: string): NamedProject[] {
  return tools.flatMap(({ tool }) => {
    const ofTool = projects.filter((project) => project.tool === tool);
    return (
      ofTool.find(({ name }) => name === given) ?? ofTool.find(({ name }) => basename(name) === given) ?? []
    );
  });
}

/** Throws if both tools have a project of this name. */
export function findNamedProject(projects: readonly NamedProject[], name: string): NamedProject | undefined {
  const matches = projectsNamed(projects, name);
  if (matches.length <= 1) return matches[0];
  throw new LeasemuxError(
    'ambiguous_target',
    `Both tmuxinator and tmuxp have a project named "${name}".`,
    `Run one of: ${matches.map(({ path }) => `lmx open --layout ${shellWord(path)}`).join(', ')}`,
  );
}

export const isSameFile = (one: string, other: string) =>
  (realPathOrNull(one) ?? one) === (realPathOrNull(other) ?? other);

export function projectAt(projects: readonly NamedProject[], path: string): NamedProject | undefined {
  return projects.find((one) => one.path === path) ?? projects.find((one) => isSameFile(one.path, path));
}

/** The start of a hint for a name that is neither a path nor a project. Empty if you have no projects. */
export function noSuchProjectHint(projects: readonly NamedProject[], given: string): string {
  if (projects.length === 0 || /^[/~.]/.test(given)) return '';
  const names = projects.flatMap(({ name }) => [name, basename(name)]);
  return `No tmuxinator or tmuxp project has that name either. ${didYouMean(given, names)}`;
}

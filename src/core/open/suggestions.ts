import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  isSameFile,
  type NamedProject,
  namedProjects,
  projectsNamed,
} from '../config/layout/named-projects.js';
import type { Call, Context } from '../context.js';
import { isFailure } from '../errors.js';
import { shellWord } from '../format/text.js';
import { workspaceRecords } from '../store/workspace-records.js';
import { execute } from '../system/execute.js';
import { findProgram, isDirectory } from '../system/files.js';
import { projectKey } from '../workspaces/identity.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { rootFor } from '../workspaces/root.js';
import { declaredRoot, namedLayoutFile } from './layout/declared.js';

async function repositoriesBeside(roots: readonly string[]): Promise<string[]> {
  const repositoriesIn = async (parent: string) =>
    (await readdir(parent).catch(() => []))
      .filter((name) => !name.startsWith('.') && existsSync(join(parent, name, '.git')))
      .map((name) => join(parent, name));
  const found = await Promise.all([...new Set(roots.map((root) => dirname(root)))].map(repositoriesIn));
  return found.flat().filter((path) => !roots.includes(path));
}

/**
 * Directories that the user may want to open: recent workspace roots, and zoxide's list. If zoxide is missing
 * or knows none, the repositories beside those roots take its place.
 */
export async function suggestDirectories({
  store,
  env,
}: Context): Promise<{ recent: string[]; frequent: string[] }> {
  const recent = workspaceRecords(store)
    .map(({ root }) => root)
    .filter(isDirectory);
  const zoxide = findProgram('zoxide', env);
  const listing = zoxide && (await execute(zoxide, ['query', '--list'], { env, timeoutMs: 2000 })).stdout;
  const frequent = (listing ?? '').split('\n').filter((line) => line.startsWith('/'));
  return { recent, frequent: frequent.length > 0 ? frequent : await repositoriesBeside(recent) };
}

/** Undefined if the project declares no root, or cannot be read. Opening it reports why. */
async function rootOfProject(call: Call, { path, tool }: NamedProject): Promise<string | undefined> {
  try {
    const dir = declaredRoot(call, await namedLayoutFile(call, path, tool));
    return dir && rootFor(call, { dir });
  } catch (error) {
    if (isFailure(error)) return undefined;
    throw error;
  }
}

/** A note for each project that starts in the workspace's root, and is not open. */
export async function suggestProjects(call: Call, { root, terminals }: WorkspaceHandle): Promise<string[]> {
  const projects = namedProjects(call);
  const openKeys = workspaceRecords(call.store).flatMap(({ key, closed }) => (closed ? [] : key));
  const isOpen = (project: NamedProject) =>
    openKeys.includes(projectKey(root ?? '', project)) ||
    terminals.some(({ record }) => record?.layoutFile && isSameFile(record.layoutFile, project.path));
  const notes: string[] = [];
  for (const project of projects) {
    if ((await rootOfProject(call, project)) !== root || isOpen(project)) continue;
    const { tool, name, path } = project;
    const layout = projectsNamed(projects, name).length === 1 ? name : path;
    notes.push(
      `Your ${tool} project ${name} also starts here. To open it, run: lmx open --layout ${shellWord(layout)}`,
    );
  }
  return notes;
}

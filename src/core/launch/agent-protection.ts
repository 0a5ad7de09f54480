// What the sandbox of a coding agent, and of everything that it starts, keeps out of reach besides its profile.
import { basename, dirname, join } from 'node:path';
import { type Agent, allAgents } from '../agents/catalogue.js';
import { expandPath, type User } from '../agents/locations.js';
import type { Call } from '../context.js';
import type { GuardedPath } from '../profiles/sandbox/agent-files.js';
import { accessAt, type Confinement } from '../profiles/sandbox/confinement.js';
import { entriesMatching } from '../profiles/sandbox/private-folders.js';
import { createProjectFiles, protectProjectSettings } from '../profiles/sandbox/project-settings.js';
import {
  createIfMissing,
  findRepository,
  type Repository,
  unprotectedPointers,
} from '../profiles/sandbox/repository.js';
import { isWithin, nearestRealPath } from '../system/files.js';
import { ownArgv } from '../system/helpers.js';

export interface AgentProtection {
  unreachable: string[];
  readOnly: string[];
  exempt: string[];
  guarded: GuardedPath[];
  /** Read-only files in writable folders. */
  replaceable: string[];
}

const installation = () => dirname(dirname(ownArgv()[1] ?? ''));

/** What it takes to run lmx, apart from the packages that it loads on demand. */
export const ownProgramFiles = () => [
  process.execPath,
  ...['bin', 'dist', 'package.json'].map((name) => join(installation(), name)),
];

/** The MCP server loads these outside the sandbox, and leasemux may be installed in the workspace. */
function ownPackages(): string[] {
  const parent = dirname(installation());
  return [join(installation(), 'node_modules'), ...(basename(parent) === 'node_modules' ? [parent] : [])];
}

/** Every place where the agent may keep its files, whether or not a variable selects it now. */
function userFilesOf(
  { sandbox }: Agent,
  root: string,
  user: User,
): Pick<AgentProtection, 'unreachable' | 'readOnly'>[] {
  const expand = (paths: readonly string[]) => paths.flatMap((path) => expandPath(path, user) ?? []);
  return (sandbox?.folders ?? []).flatMap(
    ({ path, login = [], copy = [], copy_from: copyFrom = {}, read = [] }) =>
      expand(path).map((folder) => ({
        unreachable: [
          // Some agents keep worktrees in their folder.
          ...(isWithin(nearestRealPath(folder), root) ? [] : [folder]),
          ...login.map((name) => join(folder, name)),
          ...expand(Object.values(copyFrom).flat()),
        ],
        // A dotfile manager links these to a repository, which may be the workspace.
        readOnly: entriesMatching(folder, [...copy, ...read]),
      })),
  );
}

/** A worktree that is added later has a `commondir` of its own, so only this checkout's git folder stays writable. */
function protectOtherWorktrees(
  gitFolder: string,
  { ownGitFolder }: Repository,
): Pick<AgentProtection, 'readOnly' | 'exempt'> {
  const path = join(gitFolder, 'worktrees');
  createIfMissing({ path, ifMissing: 'folder' });
  return { readOnly: [path], exempt: ownGitFolder && isWithin(path, ownGitFolder) ? [ownGitFolder] : [] };
}

/** `ownAgent` names the terminal's program, if that is an agent. */
export async function protectAgents(
  call: Call,
  confinement: Confinement,
  cwd: string,
  user: User,
  ownAgent?: string,
): Promise<AgentProtection> {
  const { root, home } = confinement;
  const agents = await allAgents(call);
  const userFiles = agents.flatMap((agent) => userFilesOf(agent, root, user));
  const repository = findRepository(root, home);
  const folders = [...new Set([root, nearestRealPath(cwd), repository?.checkout ?? root])];
  const { readOnly, guarded, files } = protectProjectSettings(
    folders.filter((folder) => folder !== home && accessAt(confinement, folder) === 'write'),
    [...new Set(agents.flatMap(({ sandbox }) => sandbox?.project_settings ?? []))],
  );
  createProjectFiles(folders, agents.find(({ name }) => name === ownAgent)?.sandbox?.project_files);
  const gitFolder =
    repository?.isOwner && accessAt(confinement, root) === 'write' ? repository.gitFolder : null;
  const worktrees = repository && gitFolder ? protectOtherWorktrees(gitFolder, repository) : undefined;
  return {
    exempt: worktrees?.exempt ?? [],
    replaceable: [...files, ...(gitFolder ? [join(gitFolder, 'config')] : [])],
    unreachable: userFiles.flatMap(({ unreachable }) => unreachable),
    readOnly: [
      ...readOnly,
      ...(worktrees?.readOnly ?? []),
      ...userFiles.flatMap((one) => one.readOnly),
      ...ownProgramFiles(),
      ...ownPackages(),
    ],
    guarded: [...guarded, ...(repository ? unprotectedPointers(repository).map((path) => ({ path })) : [])],
  };
}

// What a coding agent gets in its own sandbox: its private folders, its login and the MCP relay.
import { writeFileSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { agentNamed, requireSandboxFacts } from '../agents/catalogue.js';
import { sandboxedLaunchFolder } from '../agents/launching.js';
import { firstPath, type User } from '../agents/locations.js';
import type { Call, Scope } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { confinementOf } from '../profiles/profile.js';
import { accessAt, isPlantable } from '../profiles/sandbox/confinement.js';
import type { LoginCopy } from '../profiles/sandbox/login-copy.js';
import { MCP_SOCKET, RELAY_FOLDER, SCOPE_VARIABLE } from '../system/mcp-relay.js';
import { preparePrivateFolder } from '../profiles/sandbox/private-folders.js';
import type { Exceptions } from '../profiles/sandbox/view.js';
import { socketFolder } from '../profiles/sidecar.js';
import type { Profile } from '../store/profile-format.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import type { Variables } from '../system/environment.js';
import { findProgram, isWithin, makeFolder, nearestRealPath } from '../system/files.js';
import type { Service } from '../system/socket-service.js';
import type { Folders } from '../terminals/folders.js';
import { ownProgramFiles } from './agent-protection.js';
import type { Program } from './program.js';

export interface SandboxedAgent {
  codingAgent: NonNullable<TerminalRecord['codingAgent']>;
  privateHome: string;
  workspaceKey: string | undefined;
}

export interface AgentAdditions extends Pick<Exceptions, 'shared' | 'privateFolders' | 'attached'> {
  env: Variables;
  logins: LoginCopy[];
  services: Service[];
}

interface Surroundings {
  program: Program;
  profile: Profile;
  folders: Folders;
  user: User;
}

/** The server runs tmux and git outside the sandbox, so it must not find one that the agent wrote. */
function trustedPath(profile: Profile, path = '/usr/bin:/bin'): string {
  const access = (folder: string) => accessAt(confinementOf(profile), nearestRealPath(folder));
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isPlantable(folder, profile.root, access))
    .join(delimiter);
}

/** The MCP server that runs outside for each connection. Nothing that the agent sends chooses its arguments. */
function mcpServices(
  { codingAgent: { unattended }, workspaceKey }: SandboxedAgent,
  { program: { mcpServer, env }, profile, folders, user }: Surroundings,
): Service[] {
  if (!mcpServer) return [];
  const scope: Omit<Scope, 'reach'> = {
    root: profile.root,
    key: workspaceKey,
    sandboxed: { profile, unattended },
  };
  const scopeFile = join(folders.root, 'scope.json');
  writeFileSync(scopeFile, JSON.stringify(scope), { mode: 0o600 });
  const serverEnv = {
    ...mcpServer.env,
    [SCOPE_VARIABLE]: scopeFile,
    PATH: trustedPath(profile, user.env.PATH),
    LEASEMUX_MCP_PENDING: env?.LEASEMUX_MCP_PENDING,
  };
  return [{ socket: MCP_SOCKET, argv: mcpServer.argv, cwd: '/', env: serverEnv }];
}

export async function equipAgent(
  call: Call,
  agent: SandboxedAgent,
  around: Surroundings,
): Promise<AgentAdditions> {
  const { profile, folders, user } = around;
  const definition = await agentNamed(call, agent.codingAgent.agent);
  const { folders: declared = [], env } = requireSandboxFacts(definition);
  const located = declared.flatMap((folder) => {
    const path = firstPath(folder.path, user);
    return path === undefined ? [] : { folder, path: resolve(path) };
  });
  for (const { path } of located) {
    if (![profile.root, profile.home].some((inner) => isWithin(nearestRealPath(path), inner))) continue;
    throw new LeasemuxError(
      'not_allowed',
      `Cannot sandbox ${definition.name} here: a private folder replaces ${path}, which contains the workspace or your home directory.`,
      'Launch it in a workspace outside that folder.',
    );
  }
  const privateFolders = located.map(({ folder, path }) =>
    preparePrivateFolder(folder, path, makeFolder(agent.privateHome), user),
  );
  const programs = [...ownProgramFiles(), findProgram(definition.command, user.env) ?? []].flat();
  return {
    privateFolders,
    logins: privateFolders.flatMap(({ logins }) => logins),
    env: {
      // The user's own may be read-only in the sandbox.
      TMPDIR: '/tmp',
      ...env,
      ...Object.fromEntries(
        located.flatMap(({ folder, path }) => (folder.variable ? [[folder.variable, path]] : [])),
      ),
    },
    shared: [
      { path: makeFolder(sandboxedLaunchFolder(folders.root)), access: 'write' },
      ...programs.map((path) => ({ path, access: 'read' as const })),
    ],
    attached: [{ source: makeFolder(socketFolder(folders)), path: RELAY_FOLDER }],
    services: mcpServices(agent, around),
  };
}

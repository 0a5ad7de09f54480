import { join } from 'node:path';
import { projectFileNames } from '../config/file-names.js';
import { locateIn, trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { confinementOf } from '../profiles/profile.js';
import {
  accessAt,
  type Confinement,
  isConfining,
  isHiddenVariable,
  protectsAgents,
} from '../profiles/sandbox/confinement.js';
import type { SandboxRequest } from '../profiles/sandbox/interface.js';
import { socketVariables } from '../profiles/sandbox/known-paths.js';
import { expandPatterns } from '../profiles/sandbox/patterns.js';
import { platformSandbox } from '../profiles/sandbox/platform.js';
import { planSidecar } from '../profiles/sidecar.js';
import type { Mount, Profile } from '../store/profile-format.js';
import type { Environment, Paths } from '../system/environment.js';
import { makeFolder } from '../system/files.js';
import type { Folders } from '../terminals/folders.js';
import { installedHooks } from '../terminals/shell/hooks.js';
import { protectAgents } from './agent-protection.js';
import { equipAgent, type SandboxedAgent } from './agent-sandbox.js';
import type { Program } from './program.js';

/** Files that run outside the sandbox, or that control what does. */
async function trustedFiles(call: Call, { root, home, layers }: Profile): Promise<string[]> {
  const project = await trustedProject(call, root).catch(() => null);
  return [
    ...projectFileNames.map((name) => join(root, name)),
    ...(project?.scripts ?? []).map(([script]) => locateIn(root, home)(script)),
    ...layers.flatMap(({ base, policy }) => policy.map(locateIn(base, home))),
  ];
}

/** The cache holds code that runs outside the sandbox. If it cannot be created, lmx writes no cache either. */
function cacheFolder({ cache }: Paths): string {
  try {
    return makeFolder(cache);
  } catch {
    return cache;
  }
}

/** The paths that no sandbox reaches. They are created first: a folder that does not exist cannot be masked. */
const ownPaths = ({ paths, tmux }: Call) => [
  ...[tmux.socket.path, makeFolder(paths.state)],
  ...[makeFolder(paths.config), cacheFolder(paths)],
];

/** Our helpers run Node in the sandbox even if it is installed in a hidden folder, and some builds need their libraries. */
function hiddenNodeLibraries(confinement: Confinement): Mount[] {
  const isHidden = accessAt(confinement, process.execPath) === 'none';
  return isHidden ? [{ path: join(process.execPath, '../../lib'), access: 'read' }] : [];
}

/** Throws unless a sandbox with this profile can start. */
export async function verifySandbox(call: Call, profile: Profile): Promise<void> {
  await platformSandbox().verify({
    confinement: await expandPatterns(confinementOf(profile)),
    env: call.tmux.env,
    cwd: '/',
    folder: call.paths.state,
    unreachable: ownPaths(call),
    readOnly: [],
    shared: [],
  });
}

export interface TerminalSite {
  address: string;
  actor: string;
  cwd: string;
  folders: Folders;
  /** The names of all the variables that the terminal could inherit. */
  inherited: readonly string[];
  /** The environment that it starts with, before the profile applies. */
  environment: Environment;
  ports?: readonly number[];
  /** Set if the program is a coding agent. */
  agent?: SandboxedAgent;
}

/** Applies a profile's variables and sandbox. Throws if the sandbox cannot start; never falls back to no sandbox. */
export async function applyProfile(
  call: Call,
  program: Program,
  profile: Profile,
  { address, actor, cwd, folders, inherited, environment, ports = [], agent }: TerminalSite,
): Promise<Program> {
  const confinement = await expandPatterns(confinementOf(profile));
  const literalVariables = profile.layers.flatMap(({ env }) =>
    env.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
  const variables = [...literalVariables, ...Object.entries(program.env ?? {})];
  const env = Object.fromEntries(
    variables.filter(([name]) => !isHiddenVariable(confinement, name) || name.startsWith('LEASEMUX_')),
  );
  const unsaved = profile.layers.flatMap((layer) => [
    ...layer.sandbox.hideVariables,
    ...layer.env.map(([name]) => name),
  ]);
  if (!isConfining(confinement)) return { ...program, env, unsaved };

  const sandbox = platformSandbox();
  const user = { env: { ...environment, ...env }, home: call.paths.home };
  const additions = agent && (await equipAgent(call, agent, { program, profile, folders, user }));
  const protection = protectsAgents(confinement)
    ? await protectAgents(call, confinement, cwd, user, agent?.codingAgent.agent)
    : undefined;
  const sidecar = planSidecar(call, {
    profile,
    folders,
    terminal: address,
    actor,
    ports,
    services: additions?.services,
    agentFiles: protection && {
      guarded: protection.guarded,
      replaceable: protection.replaceable,
      logins: additions?.logins ?? [],
    },
  });
  const request: SandboxRequest = {
    confinement,
    env: call.tmux.env,
    cwd,
    folder: folders.root,
    unreachable: [...ownPaths(call), ...(protection?.unreachable ?? [])],
    readOnly: [...(await trustedFiles(call, profile)), ...(protection?.readOnly ?? [])],
    exempt: protection?.exempt,
    shared: [
      { path: installedHooks(call.paths), access: 'read' },
      { path: makeFolder(folders.shell), access: 'write' },
      ...(sidecar ? [...sidecar.shared, ...hiddenNodeLibraries(confinement)] : []),
      ...(additions?.shared ?? []),
    ],
    privateFolders: additions?.privateFolders,
    attached: additions?.attached,
  };
  await sandbox.verify(request);
  return {
    ...program,
    env: { ...additions?.env, ...env, ...sidecar?.env },
    unsaved: [...unsaved, ...Object.keys(sidecar?.env ?? {})],
    unset: [
      ...(program.unset ?? []),
      ...socketVariables,
      ...(sidecar?.unset ?? []),
      ...inherited.filter((name) => isHiddenVariable(confinement, name)),
    ],
    wrapInSandbox: (argv) =>
      sidecar ? sidecar.outside(sandbox.wrap(request, sidecar.inside(argv))) : sandbox.wrap(request, argv),
  };
}

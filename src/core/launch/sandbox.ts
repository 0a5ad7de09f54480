import { join } from 'node:path';
import { projectFileNames } from '../config/file-names.js';
import { locateIn, trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { confinementOf } from '../profiles/profile.js';
import { probeSandbox, sandboxArgv, socketVariables } from '../profiles/sandbox/bubblewrap.js';
import { isConfining, isHiddenVariable } from '../profiles/sandbox/confinement.js';
import { expandPatterns } from '../profiles/sandbox/patterns.js';
import type { Profile } from '../store/profile-format.js';
import type { Paths } from '../system/environment.js';
import { makeFolder } from '../system/files.js';
import type { Folders } from '../terminals/folders.js';
import { installedHooks } from '../terminals/shell/hooks.js';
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

/** Applies a profile's variables and sandbox. Throws if the sandbox cannot start; never falls back to no sandbox. */
export async function applyProfile(
  call: Call,
  program: Program,
  profile: Profile,
  { cwd, folders, inherited }: { cwd: string; folders: Folders; inherited: readonly string[] },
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

  const { paths, tmux } = call;
  const options = {
    env: call.env,
    cwd,
    // Create these first: a folder that does not exist cannot be masked.
    unreachable: [tmux.socket.path, makeFolder(paths.state), makeFolder(paths.config), cacheFolder(paths)],
    readOnly: await trustedFiles(call, profile),
    shared: [
      { path: installedHooks(paths), access: 'read' as const },
      { path: makeFolder(folders.shell), access: 'write' as const },
    ],
    filterPath: join(folders.root, 'seccomp'),
  };
  await probeSandbox(sandboxArgv(confinement, { ...options, argv: ['true'] }), tmux.env);
  return {
    ...program,
    env,
    unsaved,
    unset: [
      ...(program.unset ?? []),
      ...socketVariables,
      ...inherited.filter((name) => isHiddenVariable(confinement, name)),
    ],
    wrapInSandbox: (argv) => sandboxArgv(confinement, { ...options, argv }),
  };
}

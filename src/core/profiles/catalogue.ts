import { existsSync } from 'node:fs';
import { locateIn, trustedProject } from '../config/project.js';
import type { ProfileDeclaration } from '../config/schema.js';
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import type { Layer, Profile, ProfileLayer } from '../store/profile-format.js';
import { isWithin, nearestRealPath } from '../system/files.js';
import { isPattern, splitPattern } from './sandbox/patterns.js';
import { declarationWarnings } from './warnings.js';

const builtIn = new Map<string, ProfileDeclaration>(
  (['read-only', 'workspace-write', 'full-access'] as const).map((mode) => [mode, { sandbox: mode }]),
);

function networkFrom({ network = true }: ProfileDeclaration): Pick<Layer, 'network' | 'hosts'> {
  if (typeof network === 'boolean') return { network };
  const { allow = [], deny = [], ask = false } = network;
  return { network: false, hosts: { allow, deny, ask } };
}

function layerFrom(
  name: string,
  source: ProfileLayer['source'],
  declared: ProfileDeclaration,
  { root, home, base }: Omit<Profile, 'layers'> & { base: string },
): ProfileLayer {
  const locate = locateIn(root, home);
  // A sandboxed process can create a symlink in the workspace, which must not grant access to its target.
  const staysInWorkspace = (path: string) =>
    !isWithin(root, locate(path)) || isWithin(root, nearestRealPath(locate(path)));
  const {
    mounts = [],
    paths: { hide = [], show = [] } = {},
    commands: { allow, ask = [], deny = [] } = {},
    limits = {},
  } = declared;
  const realPath = (path: string) => nearestRealPath(locate(path));
  const patternFrom = (path: string) => {
    const { folder, glob } = splitPattern(path);
    return { base: realPath(folder), glob };
  };
  // Treat `secrets/**` as the directory itself, so that files created later are hidden too.
  const hidden = hide.map(({ path, reason }) => ({ path: path.replace(/(?<=.)\/\*\*(\/\*)?$/, ''), reason }));
  const hidePatterns = hidden
    .map(({ path }) => path)
    .filter(isPattern)
    .map(patternFrom);
  // An existing path such as `app/[id]` is taken literally, so that it does not also show `app/i`.
  const showsByPattern = (path: string) => isPattern(path) && !existsSync(locate(path));
  const shown = show.filter(staysInWorkspace);
  const showPatterns = shown.filter(showsByPattern).map(patternFrom);
  const warnings = declarationWarnings(declared, staysInWorkspace);
  return {
    name,
    source,
    base,
    sandbox: {
      mode: declared.sandbox ?? 'full-access',
      ...networkFrom(declared),
      mounts: [...mounts]
        .filter(([path]) => staysInWorkspace(path))
        .map(([path, access]) => ({ path: realPath(path), access })),
      hide: hidden.map(({ path }) => realPath(path)),
      show: shown.filter((path) => !showsByPattern(path)).map(realPath),
      // Omitted when empty, so that the layer still equals one from a stored record without these fields.
      ...(hidePatterns.length > 0 && { hidePatterns }),
      ...(showPatterns.length > 0 && { showPatterns }),
      hideVariables: declared.vars?.hide ?? [],
      maxProcesses: limits.max_processes ?? null,
    },
    hideReasons: hidden.flatMap(({ path, reason }) => (reason ? [{ path: realPath(path), reason }] : [])),
    cwd: declared.cwd,
    env: [...(declared.env ?? [])],
    commands: { allow, ask, deny },
    policy: declared.policy ?? [],
    limits,
    ...(warnings.length > 0 && { warnings }),
  };
}

/** Strips `env` from a remote caller's profiles: their secret pointers refer to the other machine. */
function restrictionsOf(
  profiles: Map<string, ProfileDeclaration> | undefined,
): Map<string, ProfileDeclaration> {
  return new Map([...(profiles ?? [])].map(([name, declared]) => [name, { ...declared, env: undefined }]));
}

export interface Catalogue {
  names: string[];
  /** Combines every definition of each name: built-in, user and project. */
  resolve(names: readonly string[]): Profile;
}

export async function profileCatalogue(call: Call, root: string): Promise<Catalogue> {
  let untrustedError: LeasemuxError | undefined;
  const project = await trustedProject(call, root).catch((error: unknown) => {
    if (!isFailure(error, 'config_untrusted')) throw error;
    untrustedError = error;
  });
  const home = nearestRealPath(call.paths.home);
  const sources = [
    { source: 'built-in', base: root, profiles: builtIn },
    { source: 'user', base: call.paths.config, profiles: (await call.userFile('profiles')).profiles },
    { source: 'user', base: call.paths.config, profiles: restrictionsOf(call.callersCeiling?.profiles) },
    { source: 'project', base: root, profiles: project?.file.profiles },
  ] as const;
  const names = [...new Set(sources.flatMap(({ profiles }) => [...(profiles?.keys() ?? [])]))];

  const layersOf = (name: string) => {
    if (!names.includes(name)) {
      throw (
        untrustedError ??
        new LeasemuxError(
          'not_found',
          `There is no profile "${name}".`,
          `${didYouMean(name, names)}Available profiles: ${names.join(', ')}. Also check the agent_profile setting.`,
        )
      );
    }
    return sources.flatMap(({ source, base, profiles }) => {
      const declared = profiles?.get(name);
      return declared ? [layerFrom(name, source, declared, { root, home, base })] : [];
    });
  };
  return { names, resolve: (wanted) => ({ root, home, layers: [...new Set(wanted)].flatMap(layersOf) }) };
}

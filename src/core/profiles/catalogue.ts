import { existsSync } from 'node:fs';
import { locateIn, trustedProject } from '../config/project.js';
import type { ProfileDeclaration } from '../config/schema.js';
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import type { Profile, ProfileLayer } from '../store/profile-format.js';
import { isWithin, nearestRealPath } from '../system/files.js';
import { isPattern, splitPattern } from './sandbox/patterns.js';
import { declarationWarnings } from './warnings.js';

const builtIn = new Map<string, ProfileDeclaration>(
  (['read-only', 'workspace-write', 'full-access'] as const).map((mode) => [mode, { sandbox: mode }]),
);

function layerFrom(
  name: string,
  source: ProfileLayer['source'],
  declared: ProfileDeclaration,
  { root, home, base }: Omit<Profile, 'layers'> & { base: string },
): ProfileLayer {
  const locate = locateIn(root, home);
  // A sandbox can plant a link in the workspace, which must not open up what it points to.
  const staysPut = (path: string) =>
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
  // As a directory, `secrets/**` also covers the files that come later.
  const hidden = hide.map(({ path, reason }) => ({ path: path.replace(/(?<=.)\/\*\*(\/\*)?$/, ''), reason }));
  const hidePatterns = hidden
    .map(({ path }) => path)
    .filter(isPattern)
    .map(patternFrom);
  // An existing `app/[id]` shows itself, and not also `app/i`.
  const showsByPattern = (path: string) => isPattern(path) && !existsSync(locate(path));
  const shown = show.filter(staysPut);
  const showPatterns = shown.filter(showsByPattern).map(patternFrom);
  const warnings = declarationWarnings(declared, staysPut);
  return {
    name,
    source,
    base,
    sandbox: {
      mode: declared.sandbox ?? 'full-access',
      network: declared.network ?? true,
      mounts: [...mounts]
        .filter(([path]) => staysPut(path))
        .map(([path, access]) => ({ path: realPath(path), access })),
      hide: hidden.map(({ path }) => realPath(path)),
      show: shown.filter((path) => !showsByPattern(path)).map(realPath),
      // Left out when empty, so that the layer equals the one in a record from before patterns.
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

/** Another machine's profiles without their variables, whose pointers mean nothing here. */
function restrictionsOf(
  profiles: Map<string, ProfileDeclaration> | undefined,
): Map<string, ProfileDeclaration> {
  return new Map([...(profiles ?? [])].map(([name, declared]) => [name, { ...declared, env: undefined }]));
}

export interface Catalogue {
  names: string[];
  /** Every definition of each name applies: built in, the user's and the project's. */
  resolve(names: readonly string[]): Profile;
}

export async function profileCatalogue(call: Call, root: string): Promise<Catalogue> {
  let distrust: LeasemuxError | undefined;
  const project = await trustedProject(call, root).catch((error: unknown) => {
    if (!isFailure(error, 'config_untrusted')) throw error;
    distrust = error;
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
        distrust ??
        new LeasemuxError(
          'not_found',
          `There is no profile "${name}".`,
          `${didYouMean(name, names)}The profiles here are: ${names.join(', ')}. A name can also come from agent_profile.`,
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

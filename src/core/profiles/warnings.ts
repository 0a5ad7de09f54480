// Finds profile settings that are valid but have no effect. They are not errors, so that existing files still
// load.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ProfileDeclaration } from '../config/schema.js';
import { isFailure } from '../errors.js';
import type { Profile, ProfileLayer } from '../store/profile-format.js';
import { abbreviateHome } from '../system/environment.js';
import { readPattern } from './commands/patterns.js';
import { networkAccessOf, parseEntries } from './network/host-list.js';
import { confinementOf } from './profile.js';
import { accessAt, type Confinement, isConfining, isHiddenVariable } from './sandbox/confinement.js';
import { expandPatterns, findMatches, isPattern, patternText } from './sandbox/patterns.js';

const meaningOfEmpty: Readonly<Record<string, string>> = {
  sandbox: 'which means full-access. Write read-only, workspace-write or full-access.',
  network: 'which leaves the network on. Write true or false.',
  'commands.allow': 'which allows every command. Write [] to allow none.',
};

function networkWarnings({ network }: ProfileDeclaration): string[] {
  if (typeof network !== 'object') return [];
  const { allow = [], deny = [], ask } = network;
  const hosts = parseEntries(allow).map(({ host }) => host);
  return [
    ...(deny.length > 0 && allow.length === 0 && !ask
      ? ['network has only a deny list, so every host is refused. Add allow, or ask: true.']
      : []),
    ...(hosts.includes('localhost') && !hosts.includes('127.0.0.1') && !hosts.includes('::1')
      ? [
          'localhost in network.allow is refused, because its address is not listed. Add 127.0.0.1 with the same port.',
        ]
      : []),
  ];
}

/**
 * Warnings that need only the declaration. `staysInWorkspace` is false for a symlink that leaves the
 * workspace.
 */
export function declarationWarnings(
  declared: ProfileDeclaration,
  staysInWorkspace: (path: string) => boolean,
): string[] {
  const { emptyKeys = [], mounts = [], paths: { hide = [], show = [] } = {}, vars, env = [] } = declared;
  return [
    ...(Object.keys(declared).length === 0 ? ['it has no settings, so it restricts nothing.'] : []),
    ...(declared.paths?.hide?.length === 0
      ? ['paths.hide lists nothing. For your home directory, write ~/.']
      : []),
    ...networkWarnings(declared),
    ...emptyKeys.map((key) => `${key} is empty, ${meaningOfEmpty[key] ?? 'so it has no effect.'}`),
    ...[...[...mounts].map(([path]) => path), ...show]
      .filter((path) => !staysInWorkspace(path))
      .map((path) => `${path} is ignored, because it is a link to outside the workspace. Name its target.`),
    ...hide
      .filter(({ path }) => path.startsWith('!'))
      .map(({ path }) => `the ! in ${path} makes no exception. Use paths.show.`),
    ...(vars?.hide ?? [])
      .filter((name) => /[$?[{,=\s]/.test(name))
      .map((name) => `vars.hide takes names in which only * is special, so ${name} hides nothing.`),
    ...[...env]
      .filter(([, value]) => typeof value !== 'string' && value.key !== undefined && value.from !== 'dotenv')
      .map(([name]) => `env.${name}.key is ignored, because only a dotenv file has keys.`),
  ];
}

async function pathWarnings({ sandbox }: ProfileLayer, all: Confinement): Promise<string[]> {
  const { mounts, hide, show, hidePatterns = [], showPatterns = [] } = sandbox;
  const short = (path: string) => abbreviateHome(path, all.home);
  const isEmpty = async (pattern: (typeof hidePatterns)[number]) =>
    !existsSync(patternText(pattern)) && (await findMatches(pattern)).length === 0;
  const unmatched = async (patterns: typeof hidePatterns) =>
    (await Promise.all(patterns.map(async (one) => ((await isEmpty(one)) ? [patternText(one)] : [])))).flat();
  const missing = (paths: string[]) => paths.filter((path) => !existsSync(path));
  const texts = hidePatterns.map((pattern) => resolve(patternText(pattern)));

  const notHidden = [
    ...missing(hide).filter((path) => !texts.includes(path)),
    ...(await unmatched(hidePatterns)),
  ];
  const notShown = [...missing(show), ...(await unmatched(showPatterns))];
  const overruled = 'because another rule or another definition of the profile is stricter.';
  return [
    ...notHidden.map(
      (path) => `paths.hide finds nothing at ${short(path)}. Files created after a launch are not hidden.`,
    ),
    ...notShown.map((path) => `paths.show finds nothing at ${short(path)}.`),
    ...show
      .filter((path) => existsSync(path) && accessAt(all, path) === 'none')
      .map((path) => `${short(path)} is not shown, ${overruled}`),
    ...mounts.flatMap(({ path, access }) => {
      if (!existsSync(path))
        return `the mount ${short(path)} is ignored, because it does not exist${isPattern(path) ? ', and mounts take no patterns' : ''}.`;
      const given = accessAt(all, path);
      return given === 'none' || (access === 'write' && given === 'read')
        ? `the mount ${short(path)} does not get ${access} access, ${overruled}`
        : [];
    }),
  ];
}

async function invalidAllowRules({ commands: { allow = [] } }: ProfileLayer): Promise<string[]> {
  if (allow.length === 0) return [];
  const parser = await import('unbash');
  return allow
    .filter(({ command }) => readPattern(parser, command) === null)
    .map(({ command }) => `the allow rule "${command}" is ignored, because it is not a simple command.`);
}

async function layerWarnings(layer: ProfileLayer, all: Confinement): Promise<string[]> {
  const { sandbox, env } = layer;
  const widens = sandbox.mounts.length + sandbox.show.length + (sandbox.showPatterns?.length ?? 0) > 0;
  return [
    ...(layer.warnings ?? []),
    ...(widens && !isConfining(all)
      ? ['mounts and paths.show have no effect without a sandbox. Add sandbox: workspace-write.']
      : await pathWarnings(layer, all)),
    ...env
      .filter(([name, value]) => typeof value === 'string' && isHiddenVariable(all, name))
      .map(([name]) => `env.${name} is not set, because vars.hide removes it.`),
    ...(sandbox.maxProcesses !== null && process.getuid?.() === 0
      ? ['limits.max_processes does not apply to root.']
      : []),
    ...(sandbox.hosts && networkAccessOf(all.layers) === false
      ? ['the host list has no effect, because another definition of the profile has network: false.']
      : []),
    ...(await invalidAllowRules(layer)),
  ];
}

async function warningsOf(profile: Profile): Promise<string[]> {
  const all = await expandPatterns(confinementOf(profile));
  const warnings = await Promise.all(
    profile.layers.map(async (layer) =>
      (await layerWarnings(layer, all)).map((text) => `Profile ${layer.name} (${layer.source}): ${text}`),
    ),
  );
  return [...new Set(warnings.flat())];
}

/** A warning for each setting that has no effect, given the files that exist now. */
export async function profileWarnings(profile: Profile | undefined): Promise<string[]> {
  if (!profile) return [];
  return warningsOf(profile).catch((error: unknown) => {
    // A pattern with too many matches fails a launch, but is only a warning in a listing.
    if (!isFailure(error, 'sandbox_unavailable')) throw error;
    return [`${error.message} ${error.hint}`];
  });
}

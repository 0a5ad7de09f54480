// What an agent may see of a checkout. git runs outside its sandbox, so the profile is applied to the results.
import { dirname, join, relative } from 'node:path';
import { minimatch } from 'minimatch';
import { locateIn } from '../config/project.js';
import type { Call } from '../context.js';
import { isAgent } from '../leases/lease-state.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { confinementOf, limitsOf, secretNamesOf } from '../profiles/profile.js';
import { accessAt, isHiddenVariable } from '../profiles/sandbox/confinement.js';
import { credentialPaths } from '../profiles/sandbox/known-paths.js';
import type { Layer, PathPattern, Profile } from '../store/profile-format.js';
import { terminalRecords } from '../store/terminal-records.js';
import { isWithin, nearestRealPath } from '../system/files.js';
import { secretsOf } from '../system/terminal-secrets.js';
import { checkoutOf } from '../workspaces/checkout.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { topOf } from './checkout.js';

/** Takes a path relative to the checkout. */
type PathTest = (path: string) => boolean;

const withParents = (path: string): string[] => (path === '/' ? [] : [path, ...withParents(dirname(path))]);

/** Patterns are matched against the name, not the disk, because a diff also shows files that were deleted. */
function layerFor(path: string, layer: Layer): Layer {
  const matches = (patterns: PathPattern[] = []) =>
    withParents(path).filter((candidate) =>
      patterns.some(
        ({ base, glob }) =>
          isWithin(base, candidate) &&
          minimatch(relative(base, candidate), glob.replace(/\/$/, ''), {
            dot: true,
            noext: true,
            nonegate: true,
            nocomment: true,
          }),
      ),
    );
  const show = [...layer.show, ...matches(layer.showPatterns)];
  const hidden = matches(layer.hidePatterns).filter((match) => !show.includes(match));
  return { ...layer, show, hide: [...layer.hide, ...hidden] };
}

const pointersOf = ({ layers }: Profile) =>
  layers.flatMap(({ env, base }) =>
    env.flatMap(([name, value]) =>
      typeof value === 'string' ? [] : [{ ...value, ref: value.ref ?? name, base }],
    ),
  );

/** The files of the checkout `top` that the profile hides, or reads its secrets from. */
function hiddenBy(profile: Profile, top: string): PathTest {
  const { root, home } = profile;
  // A file that is hidden in the agent's own checkout is also hidden in the repository's other worktrees.
  const own = topOf(root);
  const isSibling = own !== undefined && checkoutOf(own)?.repository === checkoutOf(top)?.repository;
  const checkouts = isSibling ? [own, top] : [];
  const site = { root, home, credentials: credentialPaths(home), checkouts, gitFolders: [] };
  const confinement = confinementOf(profile);
  const secretFiles = pointersOf(profile)
    .filter(({ from }) => from === 'file' || from === 'dotenv')
    .map(({ base, ref }) => nearestRealPath(locateIn(base, home)(ref)));
  const isHidden = (path: string) =>
    secretFiles.includes(path) ||
    accessAt(
      { ...confinement, layers: confinement.layers.map((layer) => layerFor(path, layer)) },
      path,
      site,
    ) === 'none';
  return (path) => [top, ...checkouts].some((checkout) => isHidden(join(checkout, path)));
}

/** The secrets of running terminals, and the variables that `profiles` hide or read secrets from. */
export async function secretsIn(
  { env }: Call,
  workspaces: readonly WorkspaceHandle[],
  profiles: readonly Profile[],
): Promise<string[]> {
  const ofTerminals = workspaces
    .flatMap(({ terminals }) => terminals)
    .filter(({ exited }) => !exited)
    .map(({ pid, folders, record }) =>
      secretsOf({ pid, folder: folders.root }, secretNamesOf(record?.profile)),
    );
  const isSecret = (name: string) =>
    profiles.some(
      (profile) =>
        isHiddenVariable(confinementOf(profile), name) ||
        pointersOf(profile).some(({ from, ref }) => from === 'env' && ref === name),
    );
  const ofEnvironment = Object.entries(env).flatMap(([name, value]) =>
    value && isSecret(name) ? [value] : [],
  );
  return [...(await Promise.all(ofTerminals)).flat(), ...ofEnvironment];
}

/** The profiles that restrict the caller: its ceiling, and that of the terminal in which it runs. */
export async function callersProfiles(call: Call, root: string): Promise<Profile[]> {
  if (!isAgent(call.actor)) return [];
  const names = [call.actor, call.env.LEASEMUX_ACTOR];
  const [latest] = [...terminalRecords(call.store).values()]
    .filter(({ codingAgent }) => codingAgent && names.includes(codingAgent.actor))
    .sort((a, b) => b.createdAt - a.createdAt);
  return [await ceilingOf(call, root), latest?.profile].filter((profile) => profile !== undefined);
}

export function hiddenByAny(profiles: readonly Profile[], top: string): PathTest {
  const tests = profiles.map((profile) => hiddenBy(profile, top));
  return (path) => tests.some((isHidden) => isHidden(path));
}

export const outputLimitOf = (profiles: readonly Profile[]) =>
  Math.min(...profiles.map((profile) => limitsOf(profile).maxBytes));

import type { Layer, Mode } from '../../store/profile-format.js';
import { isWithin } from '../../system/files.js';
import { networkAccessOf, reachesNoMore } from '../network/host-list.js';
import { type Access, boundaries, confines, layerAccess, type HostPaths } from './layer.js';
import { credentialPaths, scratchFolders } from './known-paths.js';

/**
 * The sandbox settings of a profile, as plain JSON. Every layer applies, so adding one can only restrict
 * further.
 */
export interface Confinement {
  root: string;
  home: string;
  layers: Layer[];
}

export type Summary = Pick<Layer, 'mode' | 'network' | 'hideVariables' | 'maxProcesses'>;

const modes: readonly Mode[] = ['read-only', 'workspace-write', 'full-access'];
const accesses: readonly Access[] = ['none', 'read', 'write'];

/** Whether any layer needs a sandbox. */
export function isConfining({ layers }: Confinement): boolean {
  return layers.some(confines);
}

export const protectsAgents = ({ layers }: Confinement) => layers.some((layer) => layer.protectsAgents);

export function summarise({ layers }: Confinement): Summary {
  const caps = layers.flatMap(({ maxProcesses }) => maxProcesses ?? []);
  return {
    mode: modes.find((mode) => layers.some((layer) => layer.mode === mode)) ?? 'full-access',
    network: layers.every(({ network }) => network),
    hideVariables: [...new Set(layers.flatMap(({ hideVariables }) => hideVariables))],
    maxProcesses: caps.length > 0 ? Math.min(...caps) : null,
  };
}

function siteOf({ root, home }: Confinement): HostPaths {
  return { root, home, credentials: credentialPaths(home), checkouts: [], gitFolders: [] };
}

/**
 * The lowest access that any layer grants to the host path. A launch passes the `site` that it found on disk.
 */
export function accessAt(confinement: Confinement, path: string, site = siteOf(confinement)): Access {
  const given = confinement.layers.map((layer) => layerAccess(layer, site, path));
  return accesses.find((access) => given.includes(access)) ?? 'write';
}

/**
 * Whether a sandbox could have put a program at `path`. If it can write everywhere, only the workspace counts, or no
 * program could be used.
 */
export function isPlantable(path: string, root: string, access: (path: string) => Access): boolean {
  return access(path) === 'write' && (isWithin(root, path) || access('/') !== 'write');
}

export function matchesWildcard(glob: string, name: string): boolean {
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined) return name === glob;
  if (!name.startsWith(first)) return false;
  let end = first.length;
  for (const part of rest) {
    const start = name.indexOf(part, end);
    if (start < 0) return false;
    end = start + part.length;
  }
  return name.slice(end).endsWith(last);
}

export function isHiddenVariable({ layers }: Confinement, name: string): boolean {
  return layers.some(({ hideVariables }) => hideVariables.some((glob) => matchesWildcard(glob, name)));
}

const isSubset = <T>(items: readonly T[] = [], of: readonly T[] = []) =>
  items.every((item) => of.some((other) => JSON.stringify(item) === JSON.stringify(other)));

/** Whether `layer` hides everything that the patterns of `other` hide, whatever files they match. */
function coversPatterns(layer: Layer, other: Layer): boolean {
  const exceptions = ({ show, mounts }: Layer) => [...show, ...mounts.map(({ path }) => path)];
  return (
    isSubset(other.hidePatterns, layer.hidePatterns) &&
    isSubset(layer.showPatterns, other.showPatterns) &&
    isSubset(exceptions(layer), exceptions(other))
  );
}

/** The most permissive reading of the layer: everything that its show patterns could match is shown. */
function mostPermissive(layer: Layer, { credentials }: HostPaths): Layer {
  const bases = (layer.showPatterns ?? []).map(({ base }) => base);
  const couldMatch = (path: string) => bases.some((base) => isWithin(base, path));
  return {
    ...layer,
    hide: layer.hide.filter((path) => !couldMatch(path)),
    show: [...layer.show, ...bases, ...[...credentials, ...scratchFolders].filter(couldMatch)],
  };
}

function hasNoMorePathAccess(terminal: Confinement, agent: Confinement): boolean {
  // Patterns are compared without reading the disk, so when in doubt the terminal counts as less confined.
  const isSameSite = terminal.root === agent.root && terminal.home === agent.home;
  const unshared = agent.layers.filter((layer) => !isSameSite || !isSubset([layer], terminal.layers));
  const actual = {
    ...terminal,
    layers: terminal.layers.map((layer) => mostPermissive(layer, siteOf(terminal))),
  };
  const allowed = { ...agent, layers: unshared };
  const rank = (confinement: Confinement, path: string) => accesses.indexOf(accessAt(confinement, path));
  return (
    unshared.every(
      (layer) => !layer.hidePatterns || terminal.layers.some((own) => coversPatterns(own, layer)),
    ) &&
    [actual, allowed]
      .flatMap((confinement) => boundaries(confinement.layers, siteOf(confinement)))
      .every((path) => rank(actual, path) <= rank(allowed, path))
  );
}

/** Whether an agent gains no access beyond its own confinement by typing into `terminal`. */
export function isAtLeastAsConfined(terminal: Confinement, agent: Confinement): boolean {
  if (!isConfining(agent)) return true;
  const [actual, allowed] = [summarise(terminal), summarise(agent)];
  return (
    (protectsAgents(terminal) || !protectsAgents(agent)) &&
    reachesNoMore(networkAccessOf(terminal.layers), networkAccessOf(agent.layers)) &&
    (actual.maxProcesses ?? Infinity) <= (allowed.maxProcesses ?? Infinity) &&
    // If one glob matches the literal text of another, stars included, it matches every name that the other
    // does.
    allowed.hideVariables.every((glob) => isHiddenVariable(terminal, glob)) &&
    hasNoMorePathAccess(terminal, agent)
  );
}

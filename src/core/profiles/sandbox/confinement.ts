import type { Layer, Mode } from '../../store/profile-format.js';
import { type Access, boundaries, confines, layerAccess, type Site } from './layer.js';
import { credentialPaths } from './places.js';

/** Plain JSON. Every layer applies, so adding one can only narrow. */
export interface Confinement {
  root: string;
  home: string;
  layers: Layer[];
}

export type Summary = Pick<Layer, 'mode' | 'network' | 'hideVariables' | 'maxProcesses'>;

const modes: readonly Mode[] = ['read-only', 'workspace-write', 'full-access'];
const accesses: readonly Access[] = ['none', 'read', 'write'];

/** Whether it needs a sandbox at all. */
export function isConfining({ layers }: Confinement): boolean {
  return layers.some(confines);
}

export function summarise({ layers }: Confinement): Summary {
  const caps = layers.flatMap(({ maxProcesses }) => maxProcesses ?? []);
  return {
    mode: modes.find((mode) => layers.some((layer) => layer.mode === mode)) ?? 'full-access',
    network: layers.every(({ network }) => network),
    hideVariables: [...new Set(layers.flatMap(({ hideVariables }) => hideVariables))],
    maxProcesses: caps.length > 0 ? Math.min(...caps) : null,
  };
}

function siteOf({ root, home }: Confinement): Site {
  return { root, home, credentials: credentialPaths(home), checkouts: [], gitFolders: [] };
}

/** The least that any layer gives to the host's `path`. A launch passes the `site` that it found on disk. */
export function accessAt(confinement: Confinement, path: string, site = siteOf(confinement)): Access {
  const given = confinement.layers.map((layer) => layerAccess(layer, site, path));
  return accesses.find((access) => given.includes(access)) ?? 'write';
}

function matches(glob: string, name: string): boolean {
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
  return layers.some(({ hideVariables }) => hideVariables.some((glob) => matches(glob, name)));
}

/** Whether typing into `terminal` gives an agent nothing that its own confinement withholds. */
export function isAtLeastAsConfined(terminal: Confinement, agent: Confinement): boolean {
  if (!isConfining(agent)) return true;
  const [has, may] = [summarise(terminal), summarise(agent)];
  const rank = (confinement: Confinement, path: string) => accesses.indexOf(accessAt(confinement, path));
  return (
    (may.network || !has.network) &&
    (has.maxProcesses ?? Infinity) <= (may.maxProcesses ?? Infinity) &&
    // A glob that matches the text of another, stars included, matches every name that the other does.
    may.hideVariables.every((glob) => isHiddenVariable(terminal, glob)) &&
    [terminal, agent]
      .flatMap((confinement) => boundaries(confinement.layers, siteOf(confinement)))
      .every((path) => rank(terminal, path) <= rank(agent, path))
  );
}

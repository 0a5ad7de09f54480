// A resolved profile is a list of layers that all apply, so combining profiles can only restrict further.
import type { Profile, ProfileLayer } from '../store/profile-format.js';
import { type Confinement, isConfining } from './sandbox/confinement.js';

export function combine(first: Profile, ...others: (Profile | undefined)[]): Profile {
  const layers = [first, ...others].flatMap((profile) => profile?.layers ?? []);
  return { ...first, layers: [...new Map(layers.map((layer) => [JSON.stringify(layer), layer])).values()] };
}

export function confinementOf({ root, home, layers }: Profile): Confinement {
  return { root, home, layers: layers.map(({ sandbox }) => sandbox) };
}

export const namesOf = (profile: Profile | undefined) => [
  ...new Set(profile?.layers.map(({ name }) => name)),
];

/** The lowest value of each limit across the layers, or Infinity if none sets it. */
export function limitsOf(profile: Profile | undefined): {
  timeoutMs: number;
  maxLines: number;
  maxBytes: number;
} {
  const least = (key: keyof ProfileLayer['limits']) =>
    Math.min(...(profile?.layers ?? []).map(({ limits }) => limits[key] ?? Infinity));
  return { timeoutMs: least('timeout'), maxLines: least('max_lines'), maxBytes: least('max_bytes') };
}

export function secretNamesOf(profile: Profile | undefined): string[] {
  return (profile?.layers ?? []).flatMap(({ env }) =>
    env.filter(([, value]) => typeof value !== 'string').map(([name]) => name),
  );
}

/** Whether the profile needs a sandbox. */
export const confines = (profile: Profile | undefined) =>
  profile !== undefined && isConfining(confinementOf(profile));

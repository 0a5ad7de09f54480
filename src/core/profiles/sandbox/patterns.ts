// A profile keeps its glob patterns, and each launch turns them into the paths that exist then.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import type { Layer, PathPattern } from '../../store/profile-format.js';
import { realPathOrNull } from '../../system/files.js';
import type { Confinement } from './confinement.js';

/** Each match costs a mount, and the time that bubblewrap takes grows with the square of their number. */
const MAX_MATCHES = 300;

export const isPattern = (path: string) => /[*?[{]/.test(path);

export const patternText = ({ base, glob }: PathPattern) => join(base, glob);

/** The leading folders that have no wildcard, and the rest. */
export function splitPattern(path: string): { folder: string; glob: string } {
  const segments = path.split('/');
  const first = segments.findIndex(isPattern);
  return {
    folder: segments.slice(0, first).join('/') + (first > 0 ? '/' : ''),
    glob: segments.slice(first).join('/'),
  };
}

export async function findMatches(pattern: PathPattern): Promise<string[]> {
  const { glob } = await import('glob');
  const matches = await glob(pattern.glob, {
    cwd: pattern.base,
    absolute: true,
    dot: true,
    noext: true,
    // `**/config` is not meant to break git.
    ignore: /(^|\/)\.git(\/|$)/.test(pattern.glob) ? [] : ['**/.git/**'],
  });
  if (matches.length <= MAX_MATCHES) return matches.sort();
  throw new LeasemuxError(
    'sandbox_unavailable',
    `The pattern ${patternText(pattern)} matches ${matches.length} paths, and the limit is ${MAX_MATCHES}.`,
    'Name the directories that hold them, or narrow the pattern.',
  );
}

/** A record from before patterns has them only in `hide`. A fork or a restart of it must hide them too. */
function patternsAmong(paths: readonly string[]): PathPattern[] {
  return paths
    .filter((path) => isPattern(path) && !existsSync(path))
    .map(splitPattern)
    .map(({ folder, glob }) => ({ base: folder, glob }));
}

async function expandLayer(given: Layer): Promise<Layer> {
  const { hidePatterns = patternsAmong(given.hide), showPatterns = [], ...layer } = given;
  const matchesOf = async (patterns: PathPattern[]) => (await Promise.all(patterns.map(findMatches))).flat();
  const [hidden, shown] = await Promise.all([matchesOf(hidePatterns), matchesOf(showPatterns)]);
  // A sandbox could plant a link with a matching name, to have its target shown at the next launch.
  const show = new Set([...layer.show, ...shown.filter((path) => realPathOrNull(path) === path)]);
  const hide = hidden.flatMap((path) => realPathOrNull(path) ?? []).filter((path) => !show.has(path));
  return { ...layer, hide: [...new Set([...layer.hide, ...hide])], show: [...show] };
}

/** The confinement with its patterns replaced by their matches. Each layer's stay its own. */
export async function expandPatterns(confinement: Confinement): Promise<Confinement> {
  return { ...confinement, layers: await Promise.all(confinement.layers.map(expandLayer)) };
}

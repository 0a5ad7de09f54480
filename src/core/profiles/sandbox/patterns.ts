// A profile stores its glob patterns, and each launch expands them to the paths that exist at that time.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import type { Layer, PathPattern } from '../../store/profile-format.js';
import { realPathOrNull } from '../../system/files.js';
import type { Confinement } from './confinement.js';

/** Each match needs a mount, and bubblewrap's startup time is quadratic in the number of mounts. */
const MAX_MATCHES = 300;

export const isPattern = (path: string) => /[*?[{]/.test(path);

export const patternText = ({ base, glob }: PathPattern) => join(base, glob);

/** Splits a pattern into its leading directories without wildcards, and the remaining glob. */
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
    // Skip .git unless the pattern names it, so that `**/config` does not break git.
    ignore: /(^|\/)\.git(\/|$)/.test(pattern.glob) ? [] : ['**/.git/**'],
  });
  if (matches.length <= MAX_MATCHES) return matches.sort();
  throw new LeasemuxError(
    'sandbox_unavailable',
    `The pattern ${patternText(pattern)} matches ${matches.length} paths, and the limit is ${MAX_MATCHES}.`,
    'List the directories that contain them instead, or use a narrower pattern.',
  );
}

/** A record without `hidePatterns` has its patterns in `hide`. A fork or restart must still apply them. */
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
  // Skip symlinks: a sandbox could create one with a matching name, to expose its target at the next launch.
  const show = new Set([...layer.show, ...shown.filter((path) => realPathOrNull(path) === path)]);
  const hide = hidden.flatMap((path) => realPathOrNull(path) ?? []).filter((path) => !show.has(path));
  return { ...layer, hide: [...new Set([...layer.hide, ...hide])], show: [...show] };
}

/** Replaces each layer's patterns with the paths that they match now. */
export async function expandPatterns(confinement: Confinement): Promise<Confinement> {
  return { ...confinement, layers: await Promise.all(confinement.layers.map(expandLayer)) };
}

import { dirname } from 'node:path';
import { isDirectory } from '../../system/files.js';
import { scratchFolders } from './known-paths.js';
import type { View } from './view.js';

const replacements: Readonly<Record<string, string>> = {
  '/dev': '--dev',
  '/proc': '--proc',
  ...Object.fromEntries(scratchFolders.map((path) => [path, '--tmpfs'])),
};

function ancestors(path: string): string[] {
  return path === '/' ? [] : [dirname(path), ...ancestors(dirname(path))];
}

/** Parents first, because a mount covers whatever was mounted beneath it. */
function mountPoints({ boundaries, accessAt }: View): string[] {
  const changes = boundaries.filter(
    (path) => path === '/' || path in replacements || accessAt(path) !== accessAt(dirname(path)),
  );
  // A mount moves with its renamed parent, which frees its path. A mount point cannot be renamed.
  const pins = changes.flatMap(ancestors).filter((path) => accessAt(dirname(path)) === 'write');
  return [...new Set([...changes, ...pins])].sort();
}

/** bubblewrap's arguments for a view. `additions` may still put things into its masks. */
export function mountArguments(view: View, additions: readonly string[]): string[] {
  const masks: string[] = [];
  const mounts = mountPoints(view).flatMap((path) => {
    const access = view.accessAt(path);
    if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
    const replacement = replacements[path];
    if (replacement) return [replacement, path];
    // Not an empty file, which git would stage as the new content.
    if (!isDirectory(path)) return ['--ro-bind', '/dev/null', path];
    masks.push(path);
    return ['--tmpfs', path];
  });
  return [...mounts, ...additions, ...masks.flatMap((path) => ['--remount-ro', path])];
}

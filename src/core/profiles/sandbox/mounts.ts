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

/** Sorted parents first, because a mount covers anything mounted beneath it earlier. */
function mountPoints({ boundaries, accessAt, privateFolders = [] }: View): string[] {
  const isReplaced = (path: string) =>
    path in replacements || privateFolders.some((one) => one.path === path);
  const changes = boundaries.filter(
    (path) => path === '/' || isReplaced(path) || accessAt(path) !== accessAt(dirname(path)),
  );
  // Renaming a parent would move the mount and free its path. Mount the parents too, so that they cannot be
  // renamed.
  const pins = changes.flatMap(ancestors).filter((path) => accessAt(dirname(path)) === 'write');
  return [...new Set([...changes, ...pins])].sort();
}

/**
 * The bubblewrap arguments for a view. `additions` come before the masks become read-only, so they can add to
 * them.
 */
export function mountArguments(view: View, additions: readonly string[]): string[] {
  const masks: string[] = [];
  const mounts = mountPoints(view).flatMap((path) => {
    const access = view.accessAt(path);
    if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
    const source = view.privateFolders?.find((folder) => folder.path === path)?.source;
    if (source) return ['--bind', source, path];
    const replacement = replacements[path];
    if (replacement) return [replacement, path];
    // Use /dev/null: git would stage an empty regular file as the new content.
    if (!isDirectory(path)) return ['--ro-bind', '/dev/null', path];
    masks.push(path);
    return ['--tmpfs', path];
  });
  const attached = (view.attached ?? []).flatMap(({ source, path }) => ['--ro-bind', source, path]);
  return [...mounts, ...attached, ...additions, ...masks.flatMap((path) => ['--remount-ro', path])];
}

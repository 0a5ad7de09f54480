import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDirectory, isWithin, realPathOrNull } from '../../system/files.js';

const RESOLVER = '/etc/resolv.conf';

/** The first path under /run in a chain of symlinks. */
function entryIntoRun(path: string): string | null {
  const folder = realPathOrNull(dirname(path)) ?? dirname(path);
  if (isWithin('/run', folder)) return join(folder, basename(path));
  return lstatSync(path).isSymbolicLink() ? entryIntoRun(resolve(folder, readlinkSync(path))) : null;
}

// Mount only the file, because systemd-resolved keeps its sockets in the same directory.
function resolverArguments(): string[] {
  const file = realPathOrNull(RESOLVER);
  const entry = file && entryIntoRun(RESOLVER);
  return file && entry ? ['--ro-bind', file, entry] : [];
}

// NixOS and Guix find every program through the symlink /run/current-system. A symlink cannot expose a masked
// path.
function linkArguments(): string[] {
  return readdirSync('/run', { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join('/run', name))
    .filter((link) => isDirectory(link) && !isWithin('/run', realPathOrNull(link) ?? link))
    .flatMap((link) => ['--symlink', readlinkSync(link), link]);
}

/** The bubblewrap arguments that restore what programs need from the masked /run. */
export function runFolderArguments(network: boolean): string[] {
  return isDirectory('/run') ? [...linkArguments(), ...(network ? resolverArguments() : [])] : [];
}

import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDirectory, isWithin, realPathOrNull } from '../../system/files.js';

const RESOLVER = '/etc/resolv.conf';

/** Where a chain of symlinks first enters /run. */
function entryIntoRun(path: string): string | null {
  const folder = realPathOrNull(dirname(path)) ?? dirname(path);
  if (isWithin('/run', folder)) return join(folder, basename(path));
  return lstatSync(path).isSymbolicLink() ? entryIntoRun(resolve(folder, readlinkSync(path))) : null;
}

// The file alone: systemd-resolved keeps its sockets next to it.
function resolverArguments(): string[] {
  const file = realPathOrNull(RESOLVER);
  const entry = file && entryIntoRun(RESOLVER);
  return file && entry ? ['--ro-bind', file, entry] : [];
}

// NixOS and Guix reach every program through /run/current-system. A link shows nothing that is masked.
function linkArguments(): string[] {
  return readdirSync('/run', { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => join('/run', name))
    .filter((link) => isDirectory(link) && !isWithin('/run', realPathOrNull(link) ?? link))
    .flatMap((link) => ['--symlink', readlinkSync(link), link]);
}

/** bubblewrap's arguments that put back what programs need from the masked /run. */
export function runFolderArguments(network: boolean): string[] {
  return isDirectory('/run') ? [...linkArguments(), ...(network ? resolverArguments() : [])] : [];
}

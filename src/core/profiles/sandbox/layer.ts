import type { Layer } from '../../store/profile-format.js';
import { scratchFolders, sealedFolders, storageInSealedFolders } from './known-paths.js';

export type Access = 'none' | 'read' | 'write';

/** The host paths against which every layer is evaluated. */
export interface HostPaths {
  root: string;
  home: string;
  credentials: readonly string[];
  /**
   * The checkout that contains the root. It must be visible, or git would treat its other files as deleted.
   */
  checkouts: readonly string[];
  /** These are writable whenever the root is, wherever they are located. */
  gitFolders: readonly string[];
}

/** The length of the deepest of `folders` that contains `path`, or -1 if none does. */
export function specificity(folders: readonly string[], path: string): number {
  // isWithin is too slow for a pattern with many matches, and these paths are already normalised.
  const isAround = (folder: string) =>
    path.startsWith(folder) && (folder === '/' || (path[folder.length] ?? '/') === '/');
  return Math.max(-1, ...folders.filter(isAround).map(({ length }) => length));
}

export function confines(layer: Layer): boolean {
  return (
    layer.mode !== 'full-access' ||
    !layer.network ||
    layer.maxProcesses !== null ||
    layer.hide.length > 0 ||
    // Without a sandbox, the values could be read back from /proc or the tmux server.
    layer.hideVariables.length > 0 ||
    layer.mounts.some(({ access }) => access === 'read')
  );
}

function isHidden(layer: Layer, site: HostPaths, path: string): boolean {
  const near = (folders: readonly string[]) => specificity(folders, path);
  if (near(sealedFolders) > near(storageInSealedFolders)) return true;

  // Only `show` or a mount overrides `hide`. Opening a workspace inside a hidden folder does not.
  const shown = near([...layer.show, ...layer.mounts.map((mount) => mount.path)]);
  const hidden = near(layer.hide);
  if ((hidden >= 0 && hidden >= shown) || near(site.credentials) > shown) return true;

  const scratch = near(scratchFolders);
  const asked = Math.max(shown, near([site.root]));
  return scratch > asked && scratch >= near([site.home, ...site.checkouts, ...site.gitFolders]);
}

function isWritable(layer: Layer, site: HostPaths, path: string): boolean {
  const mounted = (access: Access) =>
    layer.mounts.filter((mount) => mount.access === access).map((mount) => mount.path);
  const base = { 'read-only': [], 'workspace-write': [site.root], 'full-access': ['/'] }[layer.mode];
  const writable = [...base, ...mounted('write')];
  const readOnly = ['/sys', ...mounted('read')];
  const wins = (folders: string[], at: string) => specificity(folders, at) > specificity(readOnly, at);
  return wins(wins(writable, site.root) ? [...writable, ...site.gitFolders] : writable, path);
}

/** The most specific rule wins. Of two rules for the same path, the stricter wins. */
export function layerAccess(layer: Layer, site: HostPaths, path: string): Access {
  if (!confines(layer)) return 'write';
  if (isHidden(layer, site, path)) return 'none';
  return isWritable(layer, site, path) ? 'write' : 'read';
}

/** Every path whose access may differ from its parent's. */
export function boundaries(layers: readonly Layer[], site: HostPaths): string[] {
  return [
    ...['/', '/sys', ...scratchFolders, ...sealedFolders, ...storageInSealedFolders],
    ...[site.root, site.home, ...site.credentials, ...site.checkouts, ...site.gitFolders],
    ...layers.flatMap(({ mounts, hide, show }) => [...mounts.map(({ path }) => path), ...hide, ...show]),
  ];
}

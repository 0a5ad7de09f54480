import { join } from 'node:path';
import type { Mount } from '../../store/profile-format.js';
import type { Environment } from '../../system/environment.js';
import { isWithin, realPathOrNull } from '../../system/files.js';
import { accessAt, type Confinement } from './confinement.js';
import { type Access, boundaries, specificity, type HostPaths } from './layer.js';
import { credentialPaths } from './known-paths.js';
import { createIfMissing, findRepository, gitControls } from './repository.js';

/** A folder whose content the sandbox does not see. It sees and writes to `source` there instead. */
export interface PrivateFolder {
  path: string;
  source: string;
  /** The entries of `path` that stay visible, read-only, unless a layer hides them. */
  readable: readonly string[];
}

export interface Exceptions {
  /** Paths that no layer can show. Only existing paths can be masked, so create them first. */
  unreachable: readonly string[];
  /** Paths that cannot be modified or replaced, if they exist. */
  readOnly: readonly string[];
  /** Folders inside read-only ones that keep the access which the layers give. */
  exempt?: readonly string[];
  /** Paths that this terminal needs, even if they are hidden or inside an unreachable path. */
  shared: readonly Mount[];
  privateFolders?: readonly PrivateFolder[];
  /** Folders to show, read-only, at a path under /run. */
  attached?: readonly { source: string; path: string }[];
}

/** The host's files as one sandbox sees them. */
export interface View extends Pick<Exceptions, 'privateFolders' | 'attached'> {
  /** The real, existing paths at which access may change. */
  boundaries: string[];
  accessAt(path: string): Access;
}

const existing = (paths: readonly string[]) => paths.flatMap((path) => realPathOrNull(path) ?? []);
// A mount applies to a symlink's target, and dotfile managers create many symlinks.
const withTargets = (paths: readonly string[]) => [...paths, ...existing(paths)];

function tmuxFolders(env: Environment): string[] {
  return ['/tmp', env.TMUX_TMPDIR || '/tmp'].map((base) => join(base, `tmux-${process.getuid?.() ?? 0}`));
}

function findSite({ root, home }: Confinement): HostPaths {
  const repository = findRepository(root, home);
  return {
    root,
    home,
    credentials: withTargets(credentialPaths(home)),
    checkouts: repository ? [repository.checkout] : [],
    gitFolders: repository?.isOwner && repository.gitFolder ? [repository.gitFolder] : [],
  };
}

function guardRepositories({ root, home, layers }: Confinement, isWritable: (path: string) => boolean) {
  const mounted = layers.flatMap(({ mounts }) => mounts.map(({ path }) => path)).filter(isWritable);
  const controls = [root, ...mounted]
    .flatMap((folder) => findRepository(folder, home) ?? [])
    .flatMap(gitControls);
  controls.filter(({ path }) => isWritable(path)).forEach(createIfMissing);
  return controls.map(({ path }) => path);
}

/** Applies the layers to what is on disk now. */
export function buildView(confinement: Confinement, exceptions: Exceptions, env: Environment): View {
  const site = findSite(confinement);
  const layers = confinement.layers.map((layer) => ({ ...layer, hide: withTargets(layer.hide) }));
  const granted = (path: string) => accessAt({ ...confinement, layers }, path, site);

  const { privateFolders = [], attached, exempt = [] } = exceptions;
  const replaced = privateFolders.map(({ path }) => path);
  const readable = privateFolders.flatMap((folder) => folder.readable);
  const unreachable = existing([...exceptions.unreachable, ...replaced, ...tmuxFolders(env)]);
  const controls = guardRepositories(confinement, (path) => granted(path) === 'write');
  const readOnly = existing([...exceptions.readOnly, ...readable, ...controls]);
  const shared = exceptions.shared
    .flatMap(({ path, access }) => existing([path]).map((real) => ({ path: real, access })))
    .sort((one, other) => other.path.length - one.path.length);

  const named = [...boundaries(layers, site), ...unreachable, ...readOnly, ...shared.map(({ path }) => path)];
  return {
    privateFolders,
    attached,
    boundaries: [...new Set([...named, ...exempt])].filter((path) => realPathOrNull(path) === path),
    accessAt(path) {
      const share = shared.find((folder) => isWithin(folder.path, path));
      const exception = Math.max(share?.path.length ?? -1, specificity(readable, path));
      if (specificity(unreachable, path) > exception) return 'none';
      const access = share?.access ?? granted(path);
      return access === 'write' && specificity(readOnly, path) > specificity(exempt, path) ? 'read' : access;
    },
  };
}

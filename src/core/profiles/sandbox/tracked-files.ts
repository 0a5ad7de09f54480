// git treats a missing tracked file as deleted, but skips one that it has no permission to read. So hidden
// files get unreadable placeholders. The index is shared with the user's own git, and is never modified.
import { dirname, join } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import type { Environment } from '../../system/environment.js';
import { executeBlocking } from '../../system/execute.js';
import { isDirectory, isWithin } from '../../system/files.js';
import { findRepository } from './repository.js';
import type { View } from './view.js';

const GIT_TIMEOUT_MS = 30_000;

/** A hidden path, and the paths inside it that are shown again. */
interface Mask {
  path: string;
  shown: string[];
}

/** A checkout in which the sandbox can commit, with the parts that are hidden from it. */
export interface MaskedCheckout {
  checkout: string;
  ownGitFolder: string;
  masks: Mask[];
}

/** Placeholders for the tracked files in a hidden directory. */
export interface Placeholders {
  /** These list as empty, and deny access to every name inside them. */
  folders: string[];
  files: string[];
}

export function maskedCheckouts({ boundaries, accessAt }: View, home: string): MaskedCheckout[] {
  const isHidden = (path: string) => accessAt(path) === 'none';
  const edges = boundaries.filter((path) => isHidden(path) !== isHidden(dirname(path)));
  const shown = edges.filter((path) => !isHidden(path));
  const checkouts = new Map<string, MaskedCheckout>();
  for (const path of edges.filter(isHidden)) {
    const repository = findRepository(dirname(path), home);
    if (!repository?.ownGitFolder || accessAt(repository.ownGitFolder) !== 'write') continue;
    const { checkout, ownGitFolder } = repository;
    const entry = checkouts.get(checkout) ?? { checkout, ownGitFolder, masks: [] };
    entry.masks.push({ path, shown: shown.filter((one) => isWithin(path, one)) });
    checkouts.set(checkout, entry);
  }
  return [...checkouts.values()];
}

function trackedPaths(
  { checkout }: MaskedCheckout,
  [program = '', ...args]: readonly string[],
  env: Environment,
): string[] {
  const { status, stdout, stderr } = executeBlocking(program, [...args, '-C', checkout, 'ls-files', '-z'], {
    env: { HOME: env.HOME, PATH: env.PATH, XDG_CONFIG_HOME: env.XDG_CONFIG_HOME },
    timeoutMs: GIT_TIMEOUT_MS,
  });
  // A non-zero status is fine: if git cannot read the repository, it cannot commit to it either.
  if (status !== null)
    return stdout
      .split('\0')
      .filter(Boolean)
      .map((name) => `${checkout}/${name}`);
  throw new LeasemuxError(
    'sandbox_unavailable',
    `Cannot protect the hidden files in ${checkout}: git ls-files did not finish. ${stderr}`.trim(),
    'Check that git ls-files works there, and launch again.',
  );
}

/** The outermost path containing `file` that can be made unreadable without blocking a shown path. */
function outermostBlockable({ path, shown }: Mask, file: string): string {
  let blockable = path;
  for (const name of file.slice(path.length + 1).split('/')) {
    if (!shown.some((one) => isWithin(blockable, one))) break;
    blockable = join(blockable, name);
  }
  return blockable;
}

/**
 * `git` is the argv of a sandboxed git, because an earlier sandbox may have written the repository's config.
 */
export function placeholdersFor(
  checkouts: readonly MaskedCheckout[],
  git: readonly string[],
  env: Environment,
): Placeholders {
  const [folders, files] = [new Set<string>(), new Set<string>()];
  for (const checkout of checkouts) {
    const masks = checkout.masks.filter(({ path }) => isDirectory(path));
    const tracked = masks.length > 0 ? trackedPaths(checkout, git, env) : [];
    for (const mask of masks) {
      const hidden = tracked.filter(
        (file) => file.startsWith(`${mask.path}/`) && !mask.shown.some((one) => isWithin(one, file)),
      );
      for (const file of hidden) {
        const path = outermostBlockable(mask, file);
        (path === file && !isDirectory(path) ? files : folders).add(path);
      }
    }
  }
  return { folders: [...folders], files: [...files] };
}

/** The bubblewrap arguments for the placeholders. They must come before the masks become read-only. */
export function placeholderArguments({ folders, files }: Placeholders): string[] {
  return [
    ...folders.flatMap((path) => ['--dir', path, '--chmod', '0444', path]),
    ...files.flatMap((path) => ['--ro-bind', '/dev/null', path]),
  ];
}

// git takes a tracked file that does not exist for a deleted one, but leaves alone one that it is denied.
// The index is shared with the user's own git, so nothing here changes it.
import { dirname, join } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import type { Environment } from '../../system/environment.js';
import { executeBlocking } from '../../system/execute.js';
import { isDirectory, isWithin } from '../../system/files.js';
import { findRepository } from './repository.js';
import type { View } from './view.js';

const GIT_TIMEOUT_MS = 30_000;

/** A hidden path, and the paths inside it that are shown again. */
export interface Mask {
  path: string;
  shown: string[];
}

/** A checkout in which the sandbox can commit, and what it cannot see of it. */
export interface MaskedCheckout {
  checkout: string;
  ownGitFolder: string;
  masks: Mask[];
}

/** What stands in for tracked files in a hidden directory. */
export interface Placeholders {
  /** They list as empty, and deny access to any name in them. */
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
  // A repository that git cannot read takes no commit either.
  if (status !== null)
    return stdout
      .split('\0')
      .filter(Boolean)
      .map((name) => `${checkout}/${name}`);
  throw new LeasemuxError(
    'sandbox_unavailable',
    `git did not list the tracked files of ${checkout}, so the hidden ones cannot be protected. ${stderr}`.trim(),
    'Check that git ls-files works there, and launch again.',
  );
}

/** The outermost path around `file` that can be closed without closing something that is shown. */
function outermostClosable({ path, shown }: Mask, file: string): string {
  let closable = path;
  for (const name of file.slice(path.length + 1).split('/')) {
    if (!shown.some((one) => isWithin(closable, one))) break;
    closable = join(closable, name);
  }
  return closable;
}

/** `git` is the argv of a sandboxed git: an earlier sandbox may have written the repository's config. */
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
        const path = outermostClosable(mask, file);
        (path === file && !isDirectory(path) ? files : folders).add(path);
      }
    }
  }
  return { folders: [...folders], files: [...files] };
}

/** bubblewrap's arguments, to go before the masks are made read-only. */
export function placeholderArguments({ folders, files }: Placeholders): string[] {
  return [
    ...folders.flatMap((path) => ['--dir', path, '--chmod', '0444', path]),
    ...files.flatMap((path) => ['--ro-bind', '/dev/null', path]),
  ];
}

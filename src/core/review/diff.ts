// `lmx diff`: everything that a checkout has changed since its merge base, or since it was last reviewed.
import type { Call } from '../context.js';
import { type ChangedFile, pathsOf } from '../format/patch.js';
import { plural } from '../format/text.js';
import { isAgent } from '../leases/lease-state.js';
import { limits } from '../limits.js';
import { baseOf } from '../worktrees/base.js';
import { checkoutState, contentTree } from '../worktrees/content-tree.js';
import { branchOf } from '../worktrees/repository.js';
import { changedFiles, mergeBaseOf, patchesOf } from './changes.js';
import { type CheckoutRef, findCheckout, type ReviewedCheckout } from './checkout.js';
import { isMarkReadable, markObjects, readMark, reviewedTree, type Version } from './mark.js';
import { emptyCacheIfLarge, openObjectCache } from './objects.js';
import { callersProfiles, hiddenByAny, outputLimitOf, secretsIn } from './visibility.js';

export interface DiffRequest extends CheckoutRef {
  stat?: boolean;
  sinceReview?: boolean;
  maxBytes?: number;
}

export interface Diff extends Version {
  /** The top folder of the checkout. */
  root: string;
  /** Null while HEAD is detached. */
  branch: string | null;
  /** The worktree's base. For a checkout that has none it is `HEAD`, and the diff shows uncommitted work. */
  base: string;
  files: ChangedFile[];
  /** Empty with `--stat`. */
  patch: string;
  /** Whether the patch leaves out a file because of its size. */
  truncated: boolean;
  /** When the checkout was last marked as reviewed. */
  reviewedAt: string | null;
  /** Whether the diff starts at that review. */
  sinceReview: boolean;
  warnings: string[];
}

export async function currentVersion(
  call: Call,
  { repository, worktree }: ReviewedCheckout,
): Promise<Version & { base: string | undefined }> {
  const { path, gitDir } = worktree;
  const [state, base] = await Promise.all([checkoutState(call, path), baseOf(call, repository, worktree)]);
  const { env } = openObjectCache(call, repository);
  const [tree, mergeBase] = await Promise.all([
    contentTree(call, path, { state, gitDir, env }),
    mergeBaseOf(call, path, state.head, base?.commit ?? null),
  ]);
  return { tree, mergeBase, base: base?.name };
}

/** Includes each file's text, in order, if it fits in what is left of `maxBytes`. */
function fitPatch(
  entries: readonly { file: ChangedFile; text: string | undefined }[],
  maxBytes: number,
): Pick<Diff, 'files' | 'patch' | 'truncated'> {
  const texts: string[] = [];
  let room = maxBytes;
  const files = entries.map(({ file, text }): ChangedFile => {
    if (text === undefined || Buffer.byteLength(text) > room) return { ...file, omitted: true };
    room -= Buffer.byteLength(text);
    texts.push(text);
    return file;
  });
  return { files, patch: texts.join(''), truncated: texts.length < files.length };
}

export async function diff(call: Call, request: DiffRequest): Promise<Diff> {
  const checkout = await findCheckout(call, request);
  const { repository, worktree, workspaces } = checkout;
  const cwd = worktree.path;
  const profiles = await callersProfiles(call, workspaces[0]?.root ?? cwd);
  if (isAgent(call.actor)) call.secrets.push(...(await secretsIn(call, workspaces, profiles)));

  emptyCacheIfLarge(call, repository);
  const { base, ...version } = await currentVersion(call, checkout);
  const mark = readMark(call, worktree);
  const cache = openObjectCache(
    call,
    repository,
    mark && request.sinceReview ? [markObjects(call, worktree)] : [],
  );
  const warnings: string[] = [];
  let from = version.mergeBase;
  const sinceReview = Boolean(
    request.sinceReview && mark && (await isMarkReadable(call, worktree, cache, mark)),
  );
  // Without a base, new commits are the checkout's own changes.
  if (mark && sinceReview)
    from = base === undefined ? mark.tree : await reviewedTree(call, cwd, cache, mark, version.mergeBase);
  else if (request.sinceReview)
    warnings.push(
      `${mark ? 'The reviewed version no longer exists' : 'There has been no review yet'}, so all changes are shown.`,
    );

  const comparison = { cwd, cache, from, to: version.tree };
  const changed = await changedFiles(call, comparison);
  const texts = request.stat ? changed.map(() => '') : await patchesOf(call, comparison, changed);
  const isHidden = hiddenByAny(profiles, cwd);
  const visible = changed
    .map((file, index) => ({ file, text: texts[index] }))
    .filter(({ file }) => !pathsOf(file).some(isHidden));
  if (visible.length < changed.length)
    warnings.push(`Your profile hides ${plural(changed.length - visible.length, 'changed file')}.`);

  return {
    root: cwd,
    branch: branchOf(worktree) ?? null,
    base: base ?? 'HEAD',
    ...version,
    ...fitPatch(visible, Math.min(limits.diffBytes, request.maxBytes ?? Infinity, outputLimitOf(profiles))),
    reviewedAt: mark?.time ?? null,
    sinceReview,
    warnings,
  };
}

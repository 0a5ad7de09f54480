// Finds the linked worktree that `land` or `discard` is about.
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import {
  type CheckoutRef,
  directoryFor,
  findCheckout,
  type ReviewedCheckout,
  workspacesIn,
} from '../review/checkout.js';
import { workspaceRecords } from '../store/workspace-records.js';
import { isDirectory, isWithin, nearestRealPath } from '../system/files.js';
import { loadInventory } from '../workspaces/inventory.js';
import { readRecord } from '../worktrees/record.js';
import { worktreeNamed } from '../worktrees/remove.js';
import { readRepository } from '../worktrees/repository.js';

/** A worktree whose workspace was closed, as by an interrupted `land`, or whose folder is missing or damaged. */
async function findUnopened(
  call: Call,
  { workspace, dir }: CheckoutRef,
): Promise<ReviewedCheckout | undefined> {
  const { workspaces, records } = await loadInventory(call, { claim: false });
  const roots = [workspaces, records]
    .map((known) => [...new Set(known.flatMap(({ name, root }) => (name === workspace && root) || []))])
    .find(({ length }) => length > 0);
  const named = workspace === undefined ? dir : roots?.length === 1 ? roots[0] : undefined;
  const root = named?.startsWith('/') ? nearestRealPath(named) : undefined;
  const inRepository = root && (readRecord(call, root)?.source ?? (isDirectory(root) ? root : undefined));
  const repository = await readRepository(call, inRepository ?? directoryFor(call, workspace && dir));
  const worktree = await worktreeNamed(call, repository, root ?? workspace ?? '');
  return worktree && { repository, worktree, workspaces: workspacesIn(workspaces, worktree) };
}

export async function findLinkedWorktree(
  call: Call,
  ref: CheckoutRef,
  verb: string,
): Promise<ReviewedCheckout> {
  const checkout = await findCheckout(call, ref).catch(async (error: unknown) => {
    const unopened = isFailure(error) ? await findUnopened(call, ref).catch(() => undefined) : undefined;
    if (!unopened) throw error;
    return unopened;
  });
  if (checkout.worktree.gitDir !== checkout.repository.main.gitDir) return checkout;
  throw new LeasemuxError(
    'not_allowed',
    `${checkout.worktree.path} is the main checkout, and you can only ${verb} a linked worktree.`,
    'Name its workspace or its branch. To list them, run: lmx worktree ls',
  );
}

/** The names by which a retry may refer to the worktree once it is gone. */
export const workspaceNamesOf = ({ store }: Call, path: string) =>
  workspaceRecords(store).flatMap(({ name, root }) => (isWithin(path, root) ? name : []));

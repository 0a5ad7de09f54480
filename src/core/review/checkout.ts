// Finds the checkout that a review command is about.
import { dirname } from 'node:path';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isDirectory } from '../system/files.js';
import { checkoutOf } from '../workspaces/checkout.js';
import { type Inventory, loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { activeTerminal, findWorkspace, resolveTarget } from '../workspaces/resolve.js';
import { realDirectory } from '../workspaces/root.js';
import { keyInScope } from '../workspaces/scope.js';
import { parseTarget } from '../workspaces/target.js';
import { readRecord } from '../worktrees/record.js';
import { findWorktree, readRepository, type Repository, type Worktree } from '../worktrees/repository.js';

export interface CheckoutRef {
  /** A workspace, one of its terminals, a worktree's branch, or a path. By default, the checkout that contains `dir`. */
  workspace?: string;
  dir?: string;
}

export interface ReviewedCheckout {
  repository: Repository;
  worktree: Worktree;
  /** The workspaces in it. A monorepo can have several, and a worktree that is not open has none. */
  workspaces: WorkspaceHandle[];
}

/** The top folder of the checkout that contains the real path `directory`. */
export function topOf(directory: string): string | undefined {
  if (checkoutOf(directory)) return directory;
  return directory === '/' ? undefined : topOf(dirname(directory));
}

export const workspacesIn = (workspaces: readonly WorkspaceHandle[], { path }: Worktree) =>
  workspaces.filter(({ root }) => root?.startsWith(path) && topOf(root) === path);

export function directoryFor({ cwd, paths, scope }: Call, dir: string | undefined): string {
  return realDirectory(dir ?? scope?.root ?? '.', { cwd, home: paths.home });
}

function notInCheckout(directory: string): LeasemuxError {
  return new LeasemuxError(
    'workspace_unavailable',
    `${directory} is not in a git checkout.`,
    'Choose a workspace that is, or create a repository there with git init.',
  );
}

const outsideScope = (directory: string) =>
  new LeasemuxError(
    'not_allowed',
    `${directory} is outside this agent's scope.`,
    'Ask the user to look at it.',
  );

/** An agent with a scope gets only the repository that it works in. */
export async function repositoryAt(call: Call, directory: string): Promise<Repository> {
  const repository = await readRepository(call, directory);
  const own = call.scope && topOf(call.scope.root);
  if (!call.scope || [repository.main, ...repository.linked].some(({ path }) => path === own))
    return repository;
  throw outsideScope(directory);
}

/** An agent with a scope sees its own checkout, and the worktrees that it created for its agents. */
export function isCheckoutInScope(call: Call, { path }: Worktree, workspaces: WorkspaceHandle[]): boolean {
  const { scope, actor } = call;
  return (
    !scope ||
    topOf(scope.root) === path ||
    workspaces.some(({ key }) => key === keyInScope(scope)) ||
    readRecord(call, path)?.lead === actor
  );
}

async function directoryNamed(call: Call, name: string, inventory: Inventory, dir?: string) {
  if (/^(\/|\.\.?(\/|$))/.test(name)) return directoryFor(call, name);
  if (parseTarget(name).kind !== 'workspace') {
    const resolved = await resolveTarget(call, { target: name });
    return resolved.workspace.root ?? activeTerminal(resolved).cwd;
  }
  try {
    const workspace = findWorkspace(call, inventory, name);
    return workspace.root ?? activeTerminal({ inventory, workspace }).cwd;
  } catch (error) {
    const here = topOf(directoryFor(call, dir));
    const worktree =
      here === undefined ? undefined : findWorktree(call, await readRepository(call, here), name);
    if (worktree) return worktree.path;
    throw error;
  }
}

export async function findCheckout(call: Call, { workspace, dir }: CheckoutRef): Promise<ReviewedCheckout> {
  const inventory = await loadInventory(call, { claim: false });
  const named = workspace === undefined ? undefined : await directoryNamed(call, workspace, inventory, dir);
  if (named !== undefined && !isDirectory(named))
    throw new LeasemuxError(
      'workspace_unavailable',
      `The folder of ${workspace} is missing: ${named}`,
      'Put it back. If it was a worktree, you can remove what is left with: lmx discard',
    );
  const directory = directoryFor(call, named ?? dir);
  const top = topOf(directory);
  if (top === undefined) throw notInCheckout(directory);
  const repository = await readRepository(call, top);
  const worktree = [repository.main, ...repository.linked].find(
    ({ path, isBare }) => path === top && !isBare,
  );
  if (!worktree)
    throw new LeasemuxError(
      'workspace_unavailable',
      `${top} is not one of its repository's checkouts.`,
      'Choose a worktree. If this one was moved, run git worktree repair in it.',
    );
  const workspaces = workspacesIn(inventory.workspaces, worktree);
  if (isCheckoutInScope(call, worktree, workspaces)) return { repository, worktree, workspaces };
  throw outsideScope(top);
}

// The `worktree remove` operation: closes the worktree's workspaces and deletes it, unless that would lose work.
import { resolve } from 'node:path';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { nearestRealPath } from '../system/files.js';
import { statusesOf } from '../terminals/status/status.js';
import { checkBranchName, localName, readRefs } from './branch.js';
import { closableWorkspaces, closeWorkspaces, FILES_KEPT, occupantsOf } from './occupants.js';
import {
  findWorktree,
  readRepository,
  type Repository,
  withWorktreeLock,
  type Worktree,
} from './repository.js';
import { authorizedDirectory, type WorktreeRef } from './request.js';
import { cannotRemove, checkRemovable, deleteWorktree } from './safe-delete.js';

/** Finds a worktree by branch or by path. The path is the only name of one that never had a branch. */
export async function worktreeNamed(
  call: Call,
  repository: Repository,
  name: string,
): Promise<Worktree | undefined> {
  const { main, linked } = repository;
  const path = nearestRealPath(resolve(call.cwd, name));
  if (/^(\/|\.\.?(\/|$))/.test(name)) return [main, ...linked].find((worktree) => worktree.path === path);
  await checkBranchName(call, main.path, name);
  return findWorktree(call, repository, localName(await readRefs(call, main.path), name));
}

async function requireNoAgent(call: Call, path: string): Promise<void> {
  const { terminals } = await occupantsOf(call, path);
  for (const [{ address }, { agent }] of await statusesOf(call, terminals)) {
    if (agent)
      throw new LeasemuxError(
        'terminal_busy',
        `${agent} is running in ${address}.`,
        'Nothing was removed. Stop the agent first.',
      );
  }
}

async function closeAndDelete(call: Call, repository: Repository, worktree: Worktree): Promise<void> {
  const { main } = repository;
  const { path } = worktree;
  const inspection = await checkRemovable(call, repository, worktree);
  await requireNoAgent(call, path);
  const workspaces = await closableWorkspaces(call, path);
  if (workspaces.length === 0) return deleteWorktree(call, repository, inspection);

  await closeWorkspaces({ ...call, cwd: main.path }, workspaces, path);
  // Check again: a program can write or commit until it exits, and some save their work when they are closed.
  const current = await readRepository(call, main.path);
  const remaining = current.linked.find((one) => one.path === path);
  if (remaining)
    await deleteWorktree(call, current, await checkRemovable(call, current, remaining, FILES_KEPT));
}

export async function removeWorktree(
  call: Call,
  input: WorktreeRef,
): Promise<{ outcome: 'closed' | 'not_found' }> {
  const { main } = await readRepository(call, await authorizedDirectory(call, input));
  return withWorktreeLock(call, main.gitDir, async () => {
    const repository = await readRepository(call, main.path);
    const worktree = await worktreeNamed(call, repository, input.branch);
    if (!worktree) return { outcome: 'not_found' };
    call.note({ detail: input.branch });
    if (worktree === repository.main)
      throw cannotRemove({
        message: `${input.branch} is the main checkout.`,
        hint: 'Use the branch of a linked worktree.',
      });
    await withWorktreeLock(call, worktree.path, () => closeAndDelete(call, repository, worktree));
    return { outcome: 'closed' };
  });
}

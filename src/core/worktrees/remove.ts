// The `worktree remove` operation: closes the worktree's workspaces and deletes it, unless that would lose work.
import { resolve } from 'node:path';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { throughGate } from '../leases/gate.js';
import { isWithin, nearestRealPath } from '../system/files.js';
import { statusesOf } from '../terminals/status/status.js';
import { loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { killTarget } from '../workspaces/kill.js';
import { requireReachable } from '../workspaces/resolve.js';
import { checkBranchName, localName, readRefs } from './branch.js';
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
async function worktreeNamed(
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

/** The workspaces rooted in `path`. Throws if an agent is running there, or if any of them cannot be closed. */
async function closableWorkspaces(call: Call, path: string): Promise<WorkspaceHandle[]> {
  const { workspaces } = await loadInventory(call);
  const inside = workspaces.filter(({ root }) => root !== null && isWithin(path, root));
  const workingThere = workspaces.flatMap((workspace) =>
    workspace.terminals.filter(
      ({ cwd }) => inside.includes(workspace) || (cwd !== '' && isWithin(path, cwd)),
    ),
  );
  for (const [{ address }, { agent }] of await statusesOf(call, workingThere)) {
    if (agent)
      throw new LeasemuxError(
        'terminal_busy',
        `${agent} is running in ${address}.`,
        'Nothing was removed. Stop the agent first.',
      );
  }
  // Killing a session does not close the windows that it shares with another session.
  const closing = new Set(inside.flatMap(({ terminals }) => terminals.flatMap(({ paneId }) => paneId ?? [])));
  const sharing = workspaces.find(
    (workspace) =>
      !inside.includes(workspace) && workspace.terminals.some(({ paneId }) => paneId && closing.has(paneId)),
  );
  if (sharing)
    throw cannotRemove({
      message: `Terminals of ${path} would keep running in the session ${sharing.name}.`,
      hint: 'Close that session, or unlink the windows from it.',
    });
  // A dry run, so that one workspace is not closed before another is refused.
  for (const terminal of inside.flatMap(({ terminals }) => terminals)) {
    requireReachable(call, terminal);
    await throughGate(call, [terminal], { kills: true }, () => Promise.resolve(true));
  }
  return inside;
}

const FILES_KEPT = 'Its terminals were closed, but no file was deleted.';

async function closeAndDelete(call: Call, repository: Repository, worktree: Worktree): Promise<void> {
  const { main } = repository;
  const { path } = worktree;
  const inspection = await checkRemovable(call, repository, worktree);
  const workspaces = await closableWorkspaces(call, path);
  if (workspaces.length === 0) return deleteWorktree(call, repository, inspection);

  for (const { name, terminals } of workspaces) {
    const confirmed = terminals.flatMap(({ paneId }) => paneId ?? []);
    const [survivor] =
      (await killTarget({ ...call, cwd: main.path }, { target: name, confirmed })).survivors ?? [];
    if (!survivor) continue;
    const message = `${survivor.name} (pid ${survivor.pid}) is still running, and may write to ${path}.`;
    throw cannotRemove({ message, hint: 'Kill it and retry.' }, FILES_KEPT);
  }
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

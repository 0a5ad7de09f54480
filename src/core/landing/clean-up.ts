// After the base has moved: removes the worktree and its branch, or keeps them. Safe to repeat.
import type { Call } from '../context.js';
import { asFailure } from '../errors.js';
import { shellWord } from '../format/text.js';
import { entryAt } from '../worktrees/copies.js';
import { git } from '../worktrees/git.js';
import { updateCheckRecord } from '../worktrees/check-record.js';
import { closableWorkspaces, closeWorkspaces } from '../worktrees/occupants.js';
import { readRepository, withWorktreeLock } from '../worktrees/repository.js';
import { cannotRemove, checkRemovable } from '../worktrees/safe-delete.js';
import { commitOf } from './commits.js';
import { forgetOldLandings, type LandingRecord, writeLanding } from './landing-record.js';
import { deleteFolder, moveToTrash, planRemoval, type Removal, unregister } from './removal.js';

/** Throws if the worktree holds anything that has not landed. */
async function planSafeRemoval(
  call: Call,
  { root, common, branch, commit }: LandingRecord,
): Promise<Removal> {
  const repository = await readRepository(call, common);
  const worktree = repository.linked.find(({ path }) => path === root);
  if (worktree?.branch !== branch || (await commitOf(call, common, `refs/heads/${branch}`)) !== commit)
    throw cannotRemove({ message: `${branch} has changed since it landed.`, hint: '' });
  await checkRemovable(call, repository, worktree);
  return planRemoval(repository, worktree, { name: branch, tip: commit });
}

async function remove(call: Call, record: LandingRecord): Promise<string[]> {
  let { removal } = record;
  if (!removal || (entryAt(removal.path) && !entryAt(removal.trash))) {
    await planSafeRemoval(call, record);
    await closeWorkspaces(call, await closableWorkspaces(call, record.root), record.root);
    // Again, because a program can write or commit until it exits.
    removal = await planSafeRemoval(call, record);
    writeLanding(call, { ...record, removal, isFinished: false });
    moveToTrash(removal);
  }
  const warnings = await unregister(call, removal);
  deleteFolder(removal.trash);
  return warnings;
}

/** Never throws, because the landing has happened. */
export async function cleanUp(
  caller: Call,
  record: LandingRecord,
): Promise<{ removed: boolean; warnings: string[] }> {
  const call = { ...caller, signal: undefined };
  const { root, common, branch, tip, commit, keep } = record;
  if (record.isFinished && !entryAt(root)) return { removed: true, warnings: [] };
  const warnings = await withWorktreeLock(call, common, () =>
    withWorktreeLock(call, root, async () => {
      // The trees are the same, so no file changes. Further work then starts from what landed.
      if (tip !== commit && (await commitOf(call, common, `refs/heads/${branch}`)) === tip)
        await git(call, common, [
          'update-ref',
          '-m',
          'lmx land: landed',
          `refs/heads/${branch}`,
          commit,
          tip,
        ]);
      if (entryAt(root)) updateCheckRecord(call, root, { problem: undefined });
      const problems = keep ? [] : await remove(call, record);
      writeLanding(call, { ...record, removal: undefined, isFinished: true });
      forgetOldLandings(call);
      return problems;
    }),
  ).catch((error: unknown) => [
    entryAt(root)
      ? `The worktree was kept. ${asFailure(error).message} To remove it anyway, run: lmx discard ${shellWord(branch)}`
      : `The clean-up is not complete. ${asFailure(error).message} To finish it, land again.`,
  ]);
  return { removed: !entryAt(root), warnings };
}

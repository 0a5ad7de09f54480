// The `discard` operation: closes a worktree's terminals, saves its work, and removes it with its branch.
import { basename, dirname } from 'node:path';
import type { Call, Context } from '../../context.js';
import { isFailure, messageOf } from '../../errors.js';
import { plural, shellWord } from '../../format/text.js';
import { limits } from '../../limits.js';
import type { CheckoutRef, ReviewedCheckout } from '../../review/checkout.js';
import { readComments } from '../../review/comments.js';
import { randomHex } from '../../system/digest.js';
import { isWithin } from '../../system/files.js';
import { agentProfileOf } from '../../workspaces/agent-profile.js';
import { baseOf, defaultBase, isMainBranch } from '../../worktrees/base.js';
import { readRefs } from '../../worktrees/branch.js';
import { canEmpty } from '../../worktrees/contents.js';
import { entryAt } from '../../worktrees/copies.js';
import { parseSettings } from '../../worktrees/git-trust.js';
import { countUncommitted, git, gitValue } from '../../worktrees/git.js';
import { closableWorkspaces, closeWorkspaces, FILES_KEPT } from '../../worktrees/occupants.js';
import { forgetLanding, readRecord } from '../../worktrees/record.js';
import { branchOf, readRepository, withWorktreeLock } from '../../worktrees/repository.js';
import { cannotRemove, reasonsNotToRemove, worktreesInside } from '../../worktrees/safe-delete.js';
import { deleteFolder, unregister, moveToTrash, planRemoval, type Removal } from '../removal.js';
import { dependentWarnings } from '../warnings.js';
import { findLinkedWorktree, workspaceNamesOf } from '../target.js';
import {
  deleteDiscarded,
  type Discarded,
  expiryOf,
  isAbandoned,
  readDiscarded,
  removeDiscardLeftovers,
  writeDiscarded,
} from './records.js';
import { saveSnapshot } from './snapshot.js';

export interface DiscardPlan {
  branch: string;
  root: string;
  /** What `discard` will do, as sentences. */
  steps: string[];
  warnings: string[];
}

export interface DiscardResult {
  outcome: 'discarded' | 'restored';
  /** For a worktree without a branch, the name of its folder. */
  branch: string;
  root: string;
  /** After an undo, the name of its workspace. */
  workspace?: string;
  warnings: string[];
}

const DAYS_KEPT = limits.discardedMs / (24 * 60 * 60_000);

function nameOf(context: Context, { worktree }: ReviewedCheckout): string {
  return branchOf(worktree) ?? readRecord(context, worktree.path)?.branch ?? basename(worktree.path);
}

/** The branch to delete, if there is one. Throws if the worktree cannot be discarded. */
async function inspect(call: Call, checkout: ReviewedCheckout): Promise<Removal['branch']> {
  const { repository, worktree } = checkout;
  const { path } = worktree;
  const [blocker] = reasonsNotToRemove({
    path,
    nestedWorktrees: worktreesInside(repository, path),
    readOnlyFolders: entryAt(path) && !canEmpty(dirname(path)) ? [dirname(path)] : [],
  });
  if (blocker) throw cannotRemove(blocker);
  const refs = await readRefs(call, repository.main.gitDir);
  const name = branchOf(worktree) ?? readRecord(call, path)?.branch;
  const isShared = async (branch: string) =>
    branch === (await defaultBase(call, repository, refs))?.branch ||
    isMainBranch(call, repository, refs, branch);
  if (name !== undefined && (await isShared(name)))
    throw cannotRemove({
      message: `${name} is a main branch, which other worktrees land on.`,
      hint: `To remove only its worktree, run: lmx worktree rm ${shellWord(name)}`,
    });
  const tip = refs.commits.get(`refs/heads/${name}`);
  return name === undefined || tip === undefined ? undefined : { name, tip };
}

export async function planDiscard(call: Call, ref: CheckoutRef): Promise<DiscardPlan> {
  const checkout = await findLinkedWorktree(call, ref, 'discard');
  const { repository, worktree } = checkout;
  const branch = await inspect(call, checkout);
  const terminals = (await closableWorkspaces(call, worktree.path)).flatMap((one) => one.terminals);
  const base = await baseOf(call, repository, worktree);
  const ahead =
    base &&
    branch &&
    (await gitValue(call, repository.main.gitDir, ['rev-list', '--count', branch.tip, `^${base.commit}`]));
  const changes = await countUncommitted(call, worktree.path).catch(() => null);
  const name = nameOf(call, checkout);
  const steps = [
    terminals.length > 0 && `Close ${terminals.map(({ address }) => address).join(', ')}.`,
    `Delete ${worktree.path}, with ${changes ? `${plural(changes, 'uncommitted change')} and ` : ''}its ignored files.`,
    branch &&
      `Delete the branch ${name}${Number(ahead) > 0 ? `, with ${plural(Number(ahead), 'commit')} that ${base?.name} does not have` : ''}.`,
    `Keep its work for ${DAYS_KEPT} days, so that you can undo this. Ignored folders and large ignored files are not kept.`,
  ];
  const warnings = branch ? await dependentWarnings(call, checkout, branch.name) : [];
  return {
    branch: name,
    root: worktree.path,
    steps: steps.filter((step) => typeof step === 'string'),
    warnings,
  };
}

/** Finishes or drops the repository's interrupted discards, and deletes the expired ones. Needs the repository's lock. */
export async function tidyDiscarded(context: Context, common: string): Promise<void> {
  removeDiscardLeftovers(context);
  for (const discarded of readDiscarded(context)) {
    const { stage, removal } = discarded;
    const hasExpired = expiryOf(discarded) < Date.now();
    if (removal.common !== common && !(hasExpired && stage === 'removed')) continue;
    if (stage === 'removed') deleteFolder(removal.trash);
    if (isAbandoned(discarded) || hasExpired) await deleteDiscarded(context, discarded);
    else if (stage === 'saved') await finish(context, discarded);
  }
}

async function finish(context: Context, discarded: Discarded): Promise<string[]> {
  const warnings = await unregister(context, discarded.removal);
  // Recorded before the trash goes, because the trash is the only sign that the removal began.
  writeDiscarded(context, { ...discarded, stage: 'removed' });
  deleteFolder(discarded.removal.trash);
  return warnings;
}

async function branchSettings(context: Context, { common, branch }: Removal): Promise<[string, string][]> {
  const settings = parseSettings(
    await git(context, common, ['config', '--local', '--list', '--show-scope', '-z']),
  );
  return settings
    .filter(({ key }) => branch && key.slice(0, key.lastIndexOf('.')) === `branch.${branch.name}`)
    .map(({ key, value }) => [key, value]);
}

async function closeSaveAndRemove(call: Call, found: ReviewedCheckout): Promise<DiscardResult> {
  const { path } = found.worktree;
  await inspect(call, found);
  const workspaces = await closableWorkspaces(call, path);
  const profile = agentProfileOf(call, path, workspaces);
  // First, because a program can write or commit until it exits.
  await closeWorkspaces(call, workspaces, path);
  const repository = await readRepository(call, found.repository.main.gitDir);
  const worktree = repository.linked.find((one) => one.path === path);
  if (!worktree)
    throw cannotRemove({ message: `${path} has already been removed.`, hint: 'Run: lmx worktree ls' });

  const checkout = { repository, worktree, workspaces };
  const removal = planRemoval(repository, worktree, await inspect(call, checkout));
  const started = writeDiscarded(call, {
    id: randomHex(12),
    name: nameOf(call, checkout),
    repository: repository.main.path,
    workspaces: workspaceNamesOf(call, path),
    time: Date.now(),
    stage: 'saving',
    removal,
    settings: await branchSettings(call, removal),
    deleted: [],
    comments: readComments(call, worktree),
    record: readRecord(call, path),
    profile,
  });
  const deleted = await saveSnapshot(call, repository, worktree, started).catch(async (error: unknown) => {
    await deleteDiscarded(call, started);
    const message = `Cannot save the work in ${path}: ${messageOf(error)}`;
    throw cannotRemove({ message, hint: 'Fix that and retry.' }, FILES_KEPT);
  });
  const saved = writeDiscarded(call, { ...started, stage: 'saved', deleted });
  forgetLanding(call, path);
  moveToTrash(removal);
  return { outcome: 'discarded', branch: saved.name, root: path, warnings: await finish(call, saved) };
}

/** A discard that was killed after it had moved the folder away. */
function interruptedDiscard(call: Call, { workspace, dir = call.cwd }: CheckoutRef): Discarded | undefined {
  return readDiscarded(call).find(
    ({ stage, name, workspaces, removal }) =>
      stage === 'saved' &&
      !entryAt(removal.path) &&
      (workspace === undefined ? isWithin(removal.path, dir) : [name, ...workspaces].includes(workspace)),
  );
}

export async function discardWorktree(caller: Call, ref: CheckoutRef): Promise<DiscardResult> {
  const target = await findLinkedWorktree(caller, ref, 'discard').catch((error: unknown) => {
    const interrupted = isFailure(error) && interruptedDiscard(caller, ref);
    if (!interrupted) throw error;
    return interrupted;
  });
  const { common, path } =
    'removal' in target
      ? target.removal
      : { common: target.repository.main.gitDir, path: target.worktree.path };
  // The current directory may be the one that is deleted.
  const call = { ...caller, cwd: common };
  return withWorktreeLock(call, common, () =>
    withWorktreeLock(call, path, async () => {
      const interrupted = interruptedDiscard(call, { dir: path });
      await tidyDiscarded(call, common);
      const result: DiscardResult =
        'removal' in target || interrupted
          ? { outcome: 'discarded', branch: interrupted?.name ?? basename(path), root: path, warnings: [] }
          : // The caller may be in one of the terminals that close.
            await closeSaveAndRemove({ ...call, signal: undefined }, target);
      call.note({ terminal: null, fence: null, detail: result.branch });
      return result;
    }),
  );
}

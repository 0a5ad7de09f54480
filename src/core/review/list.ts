// `lmx worktree ls`.
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import type { Call } from '../context.js';
import { asFailure } from '../errors.js';
import { pathsOf, totalsOf } from '../format/patch.js';
import { isDirectory } from '../system/files.js';
import type { Terminal } from '../types.js';
import { describeWorkspaces } from '../workspaces/describe.js';
import { loadInventory } from '../workspaces/inventory.js';
import { isInScope } from '../workspaces/scope.js';
import { baseOf } from '../worktrees/base.js';
import { readRefs } from '../worktrees/branch.js';
import { withSettingsCache } from '../worktrees/git.js';
import { type CheckState, checkStateOf } from '../worktrees/check-record.js';
import { type PullRequest, pullRequestOf } from '../worktrees/pull-request-cache.js';
import { branchOf, type Worktree } from '../worktrees/repository.js';
import { directoryFor, isCheckoutInScope, repositoryAt, workspacesIn } from './checkout.js';
import { readComments } from './comments.js';
import { measure } from './measure.js';
import { Memo } from './memo.js';
import { emptyCacheIfLarge, openObjectCache } from './objects.js';
import { type Conflict, predictConflicts } from './predict.js';
import { callersProfiles, hiddenByAny } from './visibility.js';

/** The counts are null if the worktree could not be read, and `problem` says why. */
interface WorktreeSummary {
  /** Null while HEAD is detached. */
  branch: string | null;
  root: string;
  /** Null if it is not open. */
  workspace: string | null;
  base: string | null;
  /** Commits that the base does not have. */
  ahead: number | null;
  /** Commits of the base that it does not have. */
  behind: number | null;
  /** Lines added plus lines removed since the merge base, including uncommitted work. */
  changed: number | null;
  added: number | null;
  removed: number | null;
  /** Files changed since the merge base. */
  files: number | null;
  /** Files with uncommitted changes. */
  uncommitted: number | null;
  check: CheckState;
  agents: Pick<Terminal, 'address' | 'agent' | 'status'>[];
  conflicts: Conflict[];
  /** The pull request that `land --pr` opened, as it was last fetched. */
  pr: PullRequest | null;
  /** Your unsent comments. */
  comments: number;
  problem: string | null;
}

export interface WorktreeListing {
  /** The main checkout, or the bare repository. */
  repository: string;
  worktrees: WorktreeSummary[];
}

/** Like `Promise.all` over `map`, with about one git process for each core. */
async function mapConcurrently<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>) {
  const results: Result[] = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() + 1 }, worker));
  return results;
}

export async function listWorktrees(caller: Call, { dir }: { dir?: string }): Promise<WorktreeListing> {
  const call = withSettingsCache(caller);
  const directory = directoryFor(call, dir);
  const [repository, inventory] = await Promise.all([
    repositoryAt(call, directory),
    loadInventory(call, { claim: false }),
  ]);
  const [refs, profiles] = await Promise.all([
    readRefs(call, repository.main.gitDir),
    callersProfiles(call, directory),
  ]);
  emptyCacheIfLarge(call, repository);
  const cache = openObjectCache(call, repository);
  const site = { cwd: repository.main.path, cache, memo: new Memo(cache) };

  async function inspect(worktree: Worktree) {
    const base = await baseOf(call, repository, worktree, refs);
    const known = { worktree, name: branchOf(worktree) ?? basename(worktree.path), base };
    if (!isDirectory(worktree.path)) return { ...known, problem: 'Its folder is missing.' };
    return measure(call, worktree, base, site).then(
      (measured) => ({ ...known, measured }),
      (error: unknown) => ({ ...known, problem: asFailure(error).message }),
    );
  }

  const workspacesOf = new Map(
    repository.linked.map((one) => [one, workspacesIn(inventory.workspaces, one)]),
  );
  const visible = [...workspacesOf].filter(([worktree, open]) => isCheckoutInScope(call, worktree, open));
  const [inspected, { described }] = await Promise.all([
    mapConcurrently(visible, ([worktree]) => inspect(worktree)),
    describeWorkspaces(
      call,
      visible.flatMap(([, open]) => open),
    ),
  ]);
  const candidates = inspected.filter((one) => 'measured' in one);
  const conflicts = await predictConflicts(call, site, candidates);
  site.memo.save();

  const worktrees = inspected.map((one): WorktreeSummary => {
    const { worktree, base } = one;
    const workspaces = workspacesOf.get(worktree) ?? [];
    const measured = 'measured' in one ? one.measured : undefined;
    const isHidden = hiddenByAny(profiles, worktree.path);
    const files = measured?.files.filter((file) => !pathsOf(file).some(isHidden));
    const totals = files && totalsOf(files);
    return {
      branch: branchOf(worktree) ?? null,
      root: worktree.path,
      workspace: workspaces[0]?.name ?? null,
      base: base?.name ?? null,
      ahead: measured?.ahead ?? null,
      behind: measured?.behind ?? null,
      changed: totals ? totals.added + totals.removed : null,
      added: totals?.added ?? null,
      removed: totals?.removed ?? null,
      files: files?.length ?? null,
      uncommitted: measured?.uncommitted ?? null,
      check: checkStateOf(call, worktree.path, measured?.tree),
      agents: workspaces
        .flatMap((workspace) =>
          workspace.terminals.filter((terminal) => isInScope(call, workspace, terminal)),
        )
        .flatMap((terminal) => described.get(terminal) ?? [])
        .filter(({ agent }) => agent !== null)
        .map(({ address, agent, status }) => ({ address, agent, status })),
      conflicts: (('measured' in one && conflicts[candidates.indexOf(one)]) || []).map((conflict) => ({
        ...conflict,
        files: conflict.files.filter((path) => !isHidden(path)),
      })),
      pr: pullRequestOf(call, worktree.path),
      comments: readComments(call, worktree).length,
      problem: 'problem' in one ? one.problem : null,
    };
  });
  return { repository: repository.main.path, worktrees };
}

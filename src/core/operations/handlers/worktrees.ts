import { resolve } from 'node:path';
import { trustedProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { throughGate } from '../../leases/gate.js';
import { ceilingOf } from '../../profiles/ceiling.js';
import { confines } from '../../profiles/profile.js';
import { PERSON } from '../../types.js';
import { isDirectory, isWithin, nearestRealPath } from '../../system/files.js';
import { statusesOf } from '../../terminals/status/status.js';
import { planAgent } from '../../launch/agent.js';
import { checkTerminalName } from '../../launch/plan.js';
import { requireReachable } from '../../workspaces/resolve.js';
import { realDirectory } from '../../workspaces/root.js';
import { type WorkspaceHandle, loadInventory } from '../../workspaces/inventory.js';
import { ensureWorktree } from '../../worktrees/create.js';
import { checkBranchName, localName, readRefs } from '../../worktrees/branch.js';
import { checkoutOf, isSafeToInspect } from '../../workspaces/checkout.js';
import { gitValue, uncommitted } from '../../worktrees/git.js';
import type { BranchStart } from '../../worktrees/record.js';
import { cannotRemove, checkRemovable, deleteWorktree } from '../../worktrees/safe-delete.js';
import {
  findWorktree,
  readRepository,
  type Repository,
  withWorktreeLock,
  type Worktree,
} from '../../worktrees/repository.js';
import { kill } from './kill.js';
import { checkPromptHasAgent } from './launch.js';
import { open, type OpenResult } from './workspaces.js';
import { finishWorktree } from '../../worktrees/pending-steps.js';

interface WorktreeInput {
  branch: string;
  dir?: string;
}

interface AddInput extends WorktreeInput {
  agent?: string;
  prompt?: string;
  plain?: boolean;
}

export interface AddResult extends OpenResult, BranchStart {
  branch: string;
}

/** A prompt is one argument of the agent, and Linux limits each. */
const PROMPT_BYTES = 128 * 1024;

async function directoryFor(call: Call, { dir = '.' }: WorktreeInput): Promise<string> {
  // git runs the repository's hooks, and writes beside the workspace.
  if (confines(await ceilingOf(call, call.cwd)))
    throw new LeasemuxError(
      'not_allowed',
      'A confined agent cannot add or remove worktrees.',
      'Ask the user to do it.',
    );
  return realDirectory(dir, { cwd: call.cwd, home: call.paths.home });
}

async function checkAgent(call: Call, { agent, prompt }: AddInput): Promise<void> {
  checkPromptHasAgent({ agent, prompt });
  if (agent === undefined) return;
  await planAgent(call, { agent, prompt, args: [], actor: call.actor });
  checkTerminalName(agent);
  if (Buffer.byteLength(prompt ?? '') >= PROMPT_BYTES)
    throw new LeasemuxError(
      'too_large',
      'The prompt is over the limit of 128 KiB.',
      'Put it in a file, or send it after the launch.',
    );
}

/** The checkout that `cwd` is in. For a bare repository, that of its default branch if there is one. */
async function sourceCheckout(call: Call, cwd: string): Promise<string> {
  const toplevel = await gitValue(call, cwd, ['rev-parse', '--show-toplevel']);
  if (toplevel) return toplevel;
  const { main, linked } = await readRepository(call, cwd);
  const head = await gitValue(call, cwd, ['symbolic-ref', '--quiet', 'HEAD']);
  return (linked.find(({ branch, path }) => `refs/heads/${branch}` === head && isDirectory(path)) ?? main)
    .path;
}

async function openWorktree(call: Call, path: string, plain?: boolean): Promise<OpenResult> {
  try {
    return await open(call, { dir: path, exact: true, plain });
  } catch (error) {
    // The branch has a project file of its own. The worktree exists by now, and must still get its set-up.
    if (!isFailure(error, 'config_untrusted')) throw error;
    const opened = await open(call, { dir: path, exact: true, plain: true });
    return { ...opened, warnings: [`${error.message} ${error.hint}`, ...opened.warnings] };
  }
}

export async function add(call: Call, input: AddInput): Promise<AddResult> {
  const cwd = await directoryFor(call, input);
  await checkBranchName(call, cwd, input.branch);
  await checkAgent(call, input);
  const source = await sourceCheckout(call, cwd);
  const plain = input.plain === true && call.actor === PERSON;
  const { copy = [], setup = [] } = (plain ? null : await trustedProject(call, source))?.file.worktree ?? {};
  // Fails if tmux is missing or does not answer.
  await loadInventory(call);

  const agent = input.agent === undefined ? undefined : { name: input.agent, prompt: input.prompt };
  const request = { branch: input.branch, cwd, source, copy, setup, agent, plain };
  const { path, warnings, ...branch } = await ensureWorktree(call, request);
  call.note({ detail: branch.branch });
  const opened = await finishWorktree(call, path, () => openWorktree(call, path, input.plain), agent);
  return { ...opened, ...branch, warnings: [...warnings, ...opened.warnings] };
}

/** By its branch, or by its path, which is the only name of a worktree that never had a branch. */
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

/** The workspaces that are rooted in `path`. Throws if an agent works there, or if any of them cannot be closed. */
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
        'Nothing was removed. End it first.',
      );
  }
  // Closing a session does not end the windows that it shares.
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
    const [survivor] = (await kill({ ...call, cwd: main.path }, { target: name, confirmed })).survivors ?? [];
    if (!survivor) continue;
    const message = `${survivor.name} (pid ${survivor.pid}) is still running, and may write to ${path}.`;
    throw cannotRemove({ message, hint: 'End it and retry.' }, FILES_KEPT);
  }
  // A program can write or commit until it has ended, and some save their work when they are closed.
  const current = await readRepository(call, main.path);
  const remaining = current.linked.find((one) => one.path === path);
  if (remaining)
    await deleteWorktree(call, current, await checkRemovable(call, current, remaining, FILES_KEPT));
}

export async function remove(call: Call, input: WorktreeInput): Promise<{ outcome: 'closed' | 'not_found' }> {
  const { main } = await readRepository(call, await directoryFor(call, input));
  return withWorktreeLock(call, main.gitDir, async () => {
    const repository = await readRepository(call, main.path);
    const worktree = await worktreeNamed(call, repository, input.branch);
    if (!worktree) return { outcome: 'not_found' };
    call.note({ detail: input.branch });
    if (worktree === repository.main)
      throw cannotRemove({
        message: `${input.branch} names the main checkout.`,
        hint: 'Name the branch of a linked worktree.',
      });
    await withWorktreeLock(call, worktree.path, () => closeAndDelete(call, repository, worktree));
    return { outcome: 'closed' };
  });
}

export async function changes(call: Call, { root }: { root: string }): Promise<{ changes: number | null }> {
  return {
    changes:
      checkoutOf(root) && isSafeToInspect(root) ? (await uncommitted(call, root, 'normal')).length : null,
  };
}

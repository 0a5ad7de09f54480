// Records the finished and pending steps of `worktree add`. It is stored in the state folder, because a sandboxed
// program can write to the git folder.
import { rmSync } from 'node:fs';
import type { Context } from '../context.js';
import type { ProcessIdentity } from '../system/identity.js';
import { readJson, stateFile, writeJson } from '../workspaces/state-files.js';

/** Both are null if the branch already existed. */
export interface BranchStart {
  /** The branch that a new branch started from, or `HEAD` if that was detached. */
  base: string | null;
  baseCommit: string | null;
}

export interface AgentStep {
  name: string;
  prompt?: string;
  profile?: string;
  unattended?: boolean;
  args?: string[];
  /** The package of a monorepo in which it starts, from the top of the worktree. */
  folder?: string;
  /** Set just before the launch, like the setup's. */
  terminal?: string;
  /** Set if an agent asked for it. */
  lead?: string;
}

/** Each step is removed once it is done. */
export interface PendingSteps {
  /** git keeps running if lmx is interrupted, so a retry waits for that process. */
  checkout?: { git?: ProcessIdentity };
  copy?: boolean;
  /** `terminal` is set just before the launch. If that terminal exists later, the launch happened. */
  setup?: { commands: string[]; terminal?: string };
  agent?: AgentStep;
}

export interface WorktreeRecord {
  branch: string;
  start: BranchStart;
  /** The checkout that files are copied from. */
  source: string;
  /** The package of a monorepo that it was added from, relative to the top. */
  folder?: string;
  /** The value of `worktree.copy` when the worktree was created, with its patterns expanded. */
  declared: string[];
  /** Each copied file's path in the worktree, and its fingerprint at the time. */
  copied: [string, string][];
  pending: PendingSteps;
  /** The profile that `worktree add` last gave to an agent here. */
  profile?: string;
  /** The id of the record of the terminal that runs the setup. */
  setupTerminal?: string;
  /** The lead that created it for its agents. */
  lead?: string;
}

const fileFor = (context: Context, path: string) => stateFile(context, 'worktrees', path);

/** Undefined for a worktree created by git or an older leasemux, and for a corrupt record. */
export const readRecord = (context: Context, path: string) =>
  readJson<WorktreeRecord>(fileFor(context, path));

export function writeRecord(context: Context, path: string, record: WorktreeRecord): void {
  writeJson(fileFor(context, path), record);
}

export function updatePending(context: Context, path: string, steps: PendingSteps): void {
  const record = readRecord(context, path);
  if (record) writeRecord(context, path, { ...record, pending: { ...record.pending, ...steps } });
}

export const pendingSteps = (context: Context, path: string): PendingSteps =>
  readRecord(context, path)?.pending ?? {};

export function removeRecord(context: Context, path: string): void {
  rmSync(fileFor(context, path), { force: true });
}

export const LANDINGS_FOLDER = 'landings';

/** A landing's record outlives its worktree, for a retry. It must not speak for a later one at the same path. */
export function forgetLanding(context: Context, path: string): void {
  rmSync(stateFile(context, LANDINGS_FOLDER, path), { force: true });
}

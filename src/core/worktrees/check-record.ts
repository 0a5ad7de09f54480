// The last check of each worktree, and the last thing that stopped its landing.
import { rmSync } from 'node:fs';
import type { Context } from '../context.js';
import { isProvenDead, type ProcessIdentity } from '../system/identity.js';
import { readJson, stateFile, writeJson } from '../workspaces/state-files.js';

export type CheckState = 'none' | 'running' | 'passed' | 'failed' | 'stale';

export interface CheckCommand {
  commands: string[];
  /** Where they run, relative to the worktree. */
  folder: string;
}

export interface CheckRun extends CheckCommand {
  /** The worktree's content when the check started. */
  tree: string;
  actor: string;
  /** The process that waits for the result. */
  runner: ProcessIdentity;
  exitCode?: number;
  /** The files differed from `tree` at some time while it ran, so the result is not about that tree. */
  wasDisturbed?: boolean;
}

/** Something that the worktree's agent can be asked to fix. */
export type Problem =
  | { kind: 'check' | 'hook'; command: string; exitCode: number; output: string }
  | { kind: 'conflict'; base: string; files: string[]; rebases: boolean };

export interface CheckRecord {
  run?: CheckRun;
  problem?: Problem;
}

const fileFor = (context: Context, path: string) => stateFile(context, 'checks', path);

export const readCheckRecord = (context: Context, path: string): CheckRecord =>
  readJson<CheckRecord>(fileFor(context, path)) ?? {};

export function updateCheckRecord(context: Context, path: string, changes: CheckRecord): void {
  writeJson(fileFor(context, path), { ...readCheckRecord(context, path), ...changes });
}

export function removeCheckRecord(context: Context, path: string): void {
  rmSync(fileFor(context, path), { force: true });
}

/** The check state of the worktree at `path`, whose content is now `tree`. Runs no program. */
export function checkStateOf(context: Context, path: string, tree: string | undefined): CheckState {
  const { run } = readCheckRecord(context, path);
  if (!run) return 'none';
  if (run.exitCode === undefined) return isProvenDead(run.runner) ? 'none' : 'running';
  if (run.tree !== tree || run.wasDisturbed) return 'stale';
  return run.exitCode === 0 ? 'passed' : 'failed';
}

// How far each worktree's landing has come, so that a retry can finish it.
import type { Context } from '../context.js';
import { limits } from '../limits.js';
import { readAllJson, readJson, stateFile, writeJson } from '../workspaces/state-files.js';
import { forgetLanding, LANDINGS_FOLDER } from '../worktrees/record.js';
import type { Removal } from './removal.js';

/** It is written before the base moves, so the landing has happened only if the base has `commit`. */
export interface LandingRecord {
  root: string;
  /** The git folder that all worktrees share. */
  common: string;
  workspaces: string[];
  branch: string;
  /** The branch's commit, which has the same tree as `commit`. */
  tip: string;
  base: string;
  commit: string;
  checked: boolean;
  keep: boolean;
  time: number;
  /** Set once the worktree is known to hold nothing else. */
  removal?: Removal;
  isFinished?: boolean;
}

export const readLanding = (context: Context, root: string) =>
  readJson<LandingRecord>(stateFile(context, LANDINGS_FOLDER, root));

export const readLandings = (context: Context) => readAllJson<LandingRecord>(context, LANDINGS_FOLDER);

export function writeLanding(context: Context, record: LandingRecord): LandingRecord {
  writeJson(stateFile(context, LANDINGS_FOLDER, record.root), record);
  return record;
}

export function forgetOldLandings(context: Context): void {
  for (const { root, time, isFinished } of readLandings(context))
    if (isFinished && time + limits.discardedMs < Date.now()) forgetLanding(context, root);
}

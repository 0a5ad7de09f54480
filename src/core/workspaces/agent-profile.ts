// The profile under which a worktree's code runs: that of the agents that can write to it.
import { rmSync } from 'node:fs';
import type { Context } from '../context.js';
import { combine } from '../profiles/profile.js';
import type { Profile } from '../store/profile-format.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { checkoutOf } from './checkout.js';
import type { WorkspaceHandle } from './inventory.js';
import { readJson, stateFile, writeJson } from './state-files.js';

const fileFor = (context: Context, path: string) => stateFile(context, 'agent-profiles', path);

const agentsProfileIn = (record: Partial<TerminalRecord> | undefined) =>
  !record?.check && (record?.codingAgent ?? record?.ceiling) ? record?.profile : undefined;

/** Called for each launch, because what an agent wrote in a worktree is still there after its terminal has closed. */
export function rememberAgentProfile(
  context: Context,
  root: string | null,
  record: Partial<TerminalRecord>,
): void {
  const profile = agentsProfileIn(record);
  if (!profile || root === null) return;
  const isWorktree = (checkoutOf(root)?.repository ?? root) !== root;
  if (isWorktree) writeJson(fileFor(context, root), profile);
}

export function forgetAgentProfile(context: Context, path: string): void {
  rmSync(fileFor(context, path), { force: true });
}

/** The profiles of the agents in these workspaces, combined. If none has one, that of the last agent that had. */
export function agentProfileOf(
  context: Context,
  path: string,
  workspaces: readonly WorkspaceHandle[],
): Profile | undefined {
  const [first, ...others] = workspaces
    .flatMap(({ terminals }) => terminals)
    .flatMap(({ record }) => agentsProfileIn(record) ?? []);
  return first ? combine(first, ...others) : readJson<Profile>(fileFor(context, path));
}

export function restoreAgentProfile(context: Context, path: string, profile: Profile | undefined): void {
  if (profile) writeJson(fileFor(context, path), profile);
}

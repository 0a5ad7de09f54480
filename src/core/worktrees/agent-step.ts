// The last step of `worktree add`: starting the agent, once the setup has ended.
import { join } from 'node:path';
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { shellWord } from '../format/text.js';
import { type LaunchRequest, launchTerminal } from '../launch/launch.js';
import { pinnedTmuxOf } from '../launch/spawn.js';
import { startDetached } from '../system/background.js';
import { without } from '../system/environment.js';
import { isDirectory } from '../system/files.js';
import { helperArgv } from '../system/helpers.js';
import { selectWindow } from '../tmux/windows.js';
import { PERSON } from '../types.js';
import { loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { terminalNamed } from '../workspaces/resolve.js';
import { type AgentStep, pendingSteps, readRecord, updatePending } from './record.js';
import { withWorktreeLock } from './repository.js';
import { awaitSetup, runningSetup } from './setup.js';

export interface AgentOutcome {
  workspace: WorkspaceHandle;
  /** The setup's address, if it is still running. A background process starts the agent afterwards. */
  waitsFor?: string;
  warnings: string[];
}

function launchRequestFor({ name, prompt, profile, unattended, args }: AgentStep): LaunchRequest {
  return { name, agent: name, prompt, profile, unattended, program: args };
}

/** A request for the agent that is already pending is a retry, and may leave out what it said the first time. */
export function agentToStart(pending?: AgentStep, requested?: AgentStep): AgentStep | undefined {
  if (!pending || !requested) return requested ?? pending;
  const fields = ['name', 'prompt', 'profile', 'unattended', 'args'] as const;
  const isRetry = fields.every(
    (field) => JSON.stringify(requested[field] ?? pending[field]) === JSON.stringify(pending[field]),
  );
  return isRetry ? pending : requested;
}

/** By its session, because it can be renamed during a long setup. */
async function reloaded(
  call: Call,
  { instance, sessionId, key, name }: WorkspaceHandle,
): Promise<WorkspaceHandle> {
  const found = (await loadInventory(call)).workspaces.find(
    (one) => one.instance === instance && one.sessionId === sessionId && one.key === key,
  );
  if (found) return found;
  throw new LeasemuxError(
    'workspace_unavailable',
    `${name} was closed before its agent started.`,
    'Add the worktree again.',
  );
}

async function launch(
  call: Call,
  path: string,
  workspace: WorkspaceHandle,
  agent: AgentStep,
): Promise<string[]> {
  const { agent: pending } = pendingSteps(call, path);
  const { name, lead } = agent;
  // Another agent may have been requested while this one waited.
  const record = (step?: AgentStep) => {
    if (pending?.name === name) updatePending(call, path, { agent: step });
  };
  if (agent.terminal !== undefined && terminalNamed(workspace, agent.terminal)) {
    record();
    return [];
  }
  // Started by anyone else, it would not have its lead's restrictions.
  if (lead !== undefined && lead !== call.actor) {
    record();
    return [`${name} was not started, because the agent ${lead} asked for it. Use lmx launch --agent.`];
  }
  record({ ...agent, terminal: name });
  const folder = agent.folder && join(path, agent.folder);
  const request = { ...launchRequestFor(agent), cwd: folder && isDirectory(folder) ? folder : undefined };
  const { terminal, promptDelivered, warnings } = await launchTerminal(call, workspace, request).catch(
    (error: unknown) => {
      // This is a failure, not an interruption, so the next request is a new attempt.
      if (isFailure(error, 'launch_failed')) record();
      throw error;
    },
  );
  record();
  return promptDelivered !== false
    ? warnings
    : [`${terminal.address} was already running, so the prompt was not delivered. Use lmx send.`];
}

export function setupStillRunning(address: string, timeoutMs: number): LeasemuxError {
  return new LeasemuxError(
    'timeout',
    `The agent has not started, because the setup in ${address} is still running after ${formatDuration(timeoutMs)}.`,
    'Repeat the call to go on waiting.',
  );
}

/**
 * Waits up to `timeoutMs` for the setup, then starts the agent, even if the setup failed. A longer wait goes on in the
 * background. No lock is held during the wait, so the worktree can be removed.
 */
export async function startAfterSetup(
  call: Call,
  path: string,
  opened: WorkspaceHandle,
  agent: AgentStep,
  timeoutMs: number,
): Promise<AgentOutcome> {
  const setup = runningSetup(call, path, opened);
  if (setup && timeoutMs > 0)
    call.onProgress?.(`${agent.name} starts when the setup in ${setup.address} ends`);
  const setupWarnings = setup ? await awaitSetup(call, setup, timeoutMs) : [];
  if (setup && !setupWarnings) {
    // The background process would not have an agent's restrictions.
    if (call.actor !== PERSON) throw setupStillRunning(setup.address, timeoutMs);
    // The helper acts as the user, whatever is started in our pane next.
    const env = without(call.env, (name) => name === 'TMUX_PANE');
    const pid = startDetached(helperArgv('start-agent', call.tmux.socket.path, path), env, '');
    const warning = `${agent.name} will not start by itself. When the setup has ended, run: lmx open --repair ${shellWord(path)}`;
    return { workspace: opened, waitsFor: setup.address, warnings: pid === undefined ? [warning] : [] };
  }
  const warnings = await withWorktreeLock(call, path, async () =>
    launch(call, path, await reloaded(call, opened), agent),
  );
  return {
    workspace: await reloaded(call, opened),
    warnings: [...(setupWarnings ?? []), ...warnings],
  };
}

/** Someone who was watching a setup that succeeded would otherwise be left in its dead pane. */
async function leaveFinishedSetup(
  call: Call,
  path: string,
  workspace: WorkspaceHandle,
  { name }: AgentStep,
): Promise<void> {
  const setup = readRecord(call, path)?.setupTerminal;
  const isWatched = workspace.terminals.some(
    ({ record, active, exitCode }) => record && record.id === setup && active && exitCode === 0,
  );
  const paneId = terminalNamed(workspace, name)?.paneId;
  if (isWatched && paneId) await pinnedTmuxOf(call, workspace).request([selectWindow(paneId)]);
}

/** For the background process. It never opens the workspace, which the user may have closed meanwhile. */
export async function startPendingAgent(
  call: Call,
  { root }: { root: string },
): Promise<{ warnings: string[] }> {
  const { agent } = pendingSteps(call, root);
  const workspace = (await loadInventory(call)).workspaces.find((one) => one.root === root && one.sessionId);
  if (!agent || !workspace) return { warnings: [] };
  call.note({ terminal: `${workspace.name}:${agent.name}` });
  const { workspace: after, warnings } = await startAfterSetup(call, root, workspace, agent, Infinity);
  await leaveFinishedSetup(call, root, after, agent);
  return { warnings };
}

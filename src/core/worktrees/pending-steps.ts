// The steps after a worktree's checkout: copy files, open the workspace, run the setup, and start the agent. Each is
// recorded, so a retry runs only those that remain.
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { shellWord } from '../format/text.js';
import { launchTerminal, type LaunchRequest, type LaunchResult } from '../launch/launch.js';
import { workspaceToLaunchIn } from '../open/launch-target.js';
import type { OpenedWorkspace } from '../open/open.js';
import { openProject, type OpenRequest } from '../open/project.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { confines } from '../profiles/profile.js';
import { resolveTarget, terminalNamed } from '../workspaces/resolve.js';
import { copyDeclared } from './copies.js';
import { finishCheckout } from './create.js';
import { pendingSteps, type PendingSteps, readRecord, updatePending, writeRecord } from './record.js';
import { withWorktreeLock } from './repository.js';

type AgentStep = NonNullable<PendingSteps['agent']>;

interface OpenWorktree {
  path: string;
  workspace: string;
}

async function hasTerminal(call: Call, { workspace }: OpenWorktree, name: string): Promise<boolean> {
  return terminalNamed((await resolveTarget(call, { target: workspace })).workspace, name) !== undefined;
}

async function launchIn(
  call: Call,
  { workspace }: OpenWorktree,
  request: LaunchRequest,
): Promise<LaunchResult> {
  const target = `${workspace}:${request.name}`;
  return launchTerminal(call, await workspaceToLaunchIn(call, { target }, workspace), request);
}

async function copyFiles(call: Call, path: string): Promise<string[]> {
  const record = readRecord(call, path);
  if (!record?.pending.copy) return [];
  const { copied, warnings } = await copyDeclared(record.declared, record.source, path);
  writeRecord(call, path, { ...record, copied, pending: { ...record.pending, copy: undefined } });
  return warnings;
}

function setupProgram(commands: readonly string[]): string[] {
  const steps = commands.map((line) => `printf '$ %s\\n' ${shellWord(line)}\n{ ${line}\n} || exit`);
  // The sleep is needed because tmux can lose output that is printed just before a pane exits.
  return ['/bin/sh', '-c', ["trap 'sleep 0.1' EXIT", ...steps].join('\n')];
}

async function startSetup(call: Call, worktree: OpenWorktree): Promise<string[]> {
  const { setup } = pendingSteps(call, worktree.path);
  if (!setup) return [];
  const warnings: string[] = [];
  if (setup.terminal === undefined || !(await hasTerminal(call, worktree, setup.terminal))) {
    // The layout may already have a pane with that name.
    let terminal = 'setup';
    for (let suffix = 2; await hasTerminal(call, worktree, terminal); suffix++) terminal = `setup-${suffix}`;
    updatePending(call, worktree.path, { setup: { ...setup, terminal } });
    try {
      await launchIn(call, worktree, { name: terminal, program: setupProgram(setup.commands) });
    } catch (error) {
      if (!isFailure(error, 'launch_failed')) throw error;
      if (!(await hasTerminal(call, worktree, terminal)))
        return [`${error.message} To retry, run: lmx open --repair`];
      warnings.push(error.message);
    }
  }
  updatePending(call, worktree.path, { setup: undefined });
  return warnings;
}

async function startAgent(call: Call, worktree: OpenWorktree, requested?: AgentStep): Promise<string[]> {
  const { agent: pending } = pendingSteps(call, worktree.path);
  const wasLaunched =
    pending?.terminal !== undefined && (await hasTerminal(call, worktree, pending.terminal));
  const isRetry =
    pending &&
    (!requested ||
      (requested.name === pending.name && (requested.prompt ?? pending.prompt) === pending.prompt));
  const agent = isRetry ? (wasLaunched ? undefined : pending) : requested;
  const done = () => updatePending(call, worktree.path, { agent: undefined });
  if (!agent) {
    if (pending) done();
    return [];
  }
  const { name, prompt, lead } = agent;
  // Started by anyone else, it would not have its lead's restrictions.
  if (lead !== undefined && lead !== call.actor) {
    done();
    return [`${name} was not started, because the agent ${lead} asked for it. Use lmx launch --agent.`];
  }
  updatePending(call, worktree.path, { agent: { name, prompt, lead, terminal: name } });
  const { terminal, promptDelivered } = await launchIn(call, worktree, { name, agent: name, prompt }).catch(
    (error: unknown) => {
      // This is a failure, not an interruption, so the next request is a new attempt.
      if (isFailure(error, 'launch_failed')) done();
      throw error;
    },
  );
  done();
  return promptDelivered === false
    ? [`${terminal.address} was already running, so the prompt was not delivered. Use lmx send.`]
    : [];
}

/**
 * Runs the pending steps of the worktree at `path`, calling `open` to open its workspace. A requested agent replaces a
 * pending one.
 */
export function runPendingSteps(
  call: Call,
  path: string,
  open: () => Promise<OpenedWorkspace>,
  agent?: AgentStep,
): Promise<OpenedWorkspace> {
  return withWorktreeLock(call, path, async () => {
    const warnings = [...(await finishCheckout(call, path)), ...(await copyFiles(call, path))];
    const opened = await open();
    const worktree = { path, workspace: opened.workspace.name };
    warnings.push(
      ...opened.warnings,
      ...(await startSetup(call, worktree)),
      ...(await startAgent(call, worktree, agent)),
    );
    call.note({ terminal: worktree.workspace, command: undefined });
    const { workspace } = await resolveTarget(call, { target: worktree.workspace });
    return { ...opened, workspace, warnings };
  });
}

/** For `open --repair`: opens the project and, if it is a worktree whose `add` was interrupted, finishes that too. */
export async function openAndFinishWorktree(call: Call, request: OpenRequest): Promise<OpenedWorkspace> {
  const { root } = request;
  const open = () => openProject(call, request);
  if (Object.keys(pendingSteps(call, root)).length === 0) return open();
  if (!confines(await ceilingOf(call, root))) return runPendingSteps(call, root, open);
  const opened = await open();
  const warning = `worktree add was interrupted in ${root}, and a confined agent cannot finish it.`;
  return { ...opened, warnings: [...opened.warnings, warning] };
}

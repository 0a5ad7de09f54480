// The steps after a worktree's checkout: copy files, open the workspace, run the setup, and start the agent. Each is
// recorded, so a retry runs only those that remain.
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { launchTerminal } from '../launch/launch.js';
import { limits } from '../limits.js';
import { workspaceToLaunchIn } from '../open/launch-target.js';
import type { OpenedWorkspace } from '../open/open.js';
import { openProject, type OpenRequest } from '../open/project.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { confines } from '../profiles/profile.js';
import { resolveTarget, terminalNamed } from '../workspaces/resolve.js';
import { agentToStart, startAfterSetup } from './agent-step.js';
import { copyDeclared } from './copies.js';
import { finishCheckout } from './create.js';
import { type AgentStep, pendingSteps, readRecord, updatePending, writeRecord } from './record.js';
import { withWorktreeLock } from './repository.js';
import { setupProgram } from './setup.js';

export interface PreparedWorktree extends OpenedWorkspace {
  path: string;
  /** The agent that is still to be started. */
  agent?: AgentStep;
}

async function copyFiles(call: Call, path: string): Promise<string[]> {
  const record = readRecord(call, path);
  if (!record?.pending.copy) return [];
  const { copied, warnings } = await copyDeclared(record.declared, record.source, path);
  writeRecord(call, path, { ...record, copied, pending: { ...record.pending, copy: undefined } });
  return warnings;
}

async function startSetup(call: Call, path: string, workspace: string): Promise<string[]> {
  const { setup } = pendingSteps(call, path);
  if (!setup) return [];
  const find = async (name: string) =>
    terminalNamed((await resolveTarget(call, { target: workspace })).workspace, name);
  const warnings: string[] = [];
  let terminal = setup.terminal === undefined ? undefined : await find(setup.terminal);
  if (!terminal) {
    // The layout may already have a pane with that name.
    let name = 'setup';
    for (let suffix = 2; await find(name); suffix++) name = `setup-${suffix}`;
    updatePending(call, path, { setup: { ...setup, terminal: name } });
    try {
      const target = await workspaceToLaunchIn(call, { target: `${workspace}:${name}` }, workspace);
      ({ terminal } = await launchTerminal(call, target, {
        name,
        program: setupProgram(setup.commands, call.env),
        isSetup: true,
      }));
    } catch (error) {
      if (!isFailure(error, 'launch_failed')) throw error;
      if (!(await find(name))) return [`${error.message} To retry, run: lmx open --repair`];
      warnings.push(error.message);
    }
  }
  const record = readRecord(call, path);
  const pending = { ...record?.pending, setup: undefined };
  if (record) writeRecord(call, path, { ...record, setupTerminal: terminal?.record?.id, pending });
  return warnings;
}

/**
 * Runs the pending steps up to the start of the setup, calling `open` to open the workspace. A requested agent replaces
 * a pending one.
 */
export function prepareWorktree(
  call: Call,
  path: string,
  open: () => Promise<OpenedWorkspace>,
  requested?: AgentStep,
): Promise<PreparedWorktree> {
  return withWorktreeLock(call, path, async () => {
    const warnings = [...(await finishCheckout(call, path)), ...(await copyFiles(call, path))];
    const opened = await open();
    const { name } = opened.workspace;
    warnings.push(...opened.warnings, ...(await startSetup(call, path, name)));
    const agent = agentToStart(pendingSteps(call, path).agent, requested);
    const record = readRecord(call, path);
    if (agent && record)
      writeRecord(call, path, {
        ...record,
        profile: agent.profile ?? record.profile,
        pending: { ...record.pending, agent },
      });
    call.note({ terminal: name, command: undefined });
    const { workspace } = await resolveTarget(call, { target: name });
    return { ...opened, workspace, warnings, path, agent };
  });
}

export async function finishWorktree(
  call: Call,
  prepared: PreparedWorktree,
  waitMs: number = limits.setupWaitMs,
): Promise<PreparedWorktree & { waitsFor?: string }> {
  const { path, workspace, agent } = prepared;
  if (!agent) return prepared;
  const outcome = await startAfterSetup(call, path, workspace, agent, waitMs);
  call.note({ terminal: workspace.name, command: undefined });
  return { ...prepared, ...outcome, warnings: [...prepared.warnings, ...outcome.warnings] };
}

/** For `open --repair`: opens the project and, if it is a worktree whose `add` was interrupted, finishes that too. */
export async function openAndFinishWorktree(call: Call, request: OpenRequest): Promise<OpenedWorkspace> {
  const { root } = request;
  const open = () => openProject(call, request);
  if (Object.keys(pendingSteps(call, root)).length === 0) return open();
  if (confines(await ceilingOf(call, root))) {
    const opened = await open();
    const warning = `worktree add was interrupted in ${root}, and a confined agent cannot finish it.`;
    return { ...opened, warnings: [...opened.warnings, warning] };
  }
  const { outcome, workspace, warnings } = await finishWorktree(
    call,
    await prepareWorktree(call, root, open),
  );
  return { outcome, workspace, warnings };
}

// What follows a worktree's checkout: copies, workspace, set-up and agent. After an interruption, what is left.
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { confines } from '../profiles/profile.js';
import { shellWord } from '../format/text.js';
import { resolveTarget, terminalNamed } from '../workspaces/resolve.js';
import { finishCheckout } from './create.js';
import { copyDeclared } from './copies.js';
import {
  pendingSteps,
  type PendingSteps,
  readRecord,
  updatePending,
  writeRecord,
} from './record.js';
import { withWorktreeLock } from './repository.js';
import { launch } from '../operations/handlers/launch.js';
import { list } from '../operations/handlers/list.js';
import type { OpenResult } from '../operations/handlers/workspaces.js';

type AgentStep = NonNullable<PendingSteps['agent']>;

interface Target {
  path: string;
  workspace: string;
}

async function hasTerminal(call: Call, { workspace }: Target, name: string): Promise<boolean> {
  return terminalNamed((await resolveTarget(call, { target: workspace })).workspace, name) !== undefined;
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
  // tmux can lose what is printed in a pane's last instant.
  return ['/bin/sh', '-c', ["trap 'sleep 0.1' EXIT", ...steps].join('\n')];
}

async function startSetup(call: Call, target: Target): Promise<string[]> {
  const { setup } = pendingSteps(call, target.path);
  if (!setup) return [];
  const warnings: string[] = [];
  if (setup.terminal === undefined || !(await hasTerminal(call, target, setup.terminal))) {
    // The layout may have a pane of that name.
    let terminal = 'setup';
    for (let suffix = 2; await hasTerminal(call, target, terminal); suffix++) terminal = `setup-${suffix}`;
    updatePending(call, target.path, { setup: { ...setup, terminal } });
    try {
      await launch(call, {
        target: `${target.workspace}:${terminal}`,
        program: setupProgram(setup.commands),
      });
    } catch (error) {
      if (!isFailure(error, 'launch_failed')) throw error;
      if (!(await hasTerminal(call, target, terminal)))
        return [`${error.message} Retry with: lmx open --repair`];
      warnings.push(error.message);
    }
  }
  updatePending(call, target.path, { setup: undefined });
  return warnings;
}

async function startAgent(call: Call, target: Target, requested?: AgentStep): Promise<string[]> {
  const { agent: pending } = pendingSteps(call, target.path);
  const wasLaunched = pending?.terminal !== undefined && (await hasTerminal(call, target, pending.terminal));
  const isRetry =
    pending &&
    (!requested ||
      (requested.name === pending.name && (requested.prompt ?? pending.prompt) === pending.prompt));
  const agent = isRetry ? (wasLaunched ? undefined : pending) : requested;
  const done = () => updatePending(call, target.path, { agent: undefined });
  if (!agent) {
    if (pending) done();
    return [];
  }
  const { name, prompt } = agent;
  updatePending(call, target.path, { agent: { name, prompt, terminal: name } });
  const { terminal, promptDelivered } = await launch(call, {
    target: `${target.workspace}:${name}`,
    agent: name,
    prompt,
  }).catch((error: unknown) => {
    // It was not interrupted, so the next request for it is a new attempt.
    if (isFailure(error, 'launch_failed')) done();
    throw error;
  });
  done();
  return promptDelivered === false
    ? [`${terminal.address} was already running, so the prompt was not delivered. Use lmx send.`]
    : [];
}

/** Does each pending step of the worktree at `path`, around `open`. A requested agent replaces a pending one. */
export function finishWorktree(
  call: Call,
  path: string,
  open: () => Promise<OpenResult>,
  agent?: AgentStep,
): Promise<OpenResult> {
  return withWorktreeLock(call, path, async () => {
    const warnings = [...(await finishCheckout(call, path)), ...(await copyFiles(call, path))];
    const opened = await open();
    const target = { path, workspace: opened.workspace.name };
    warnings.push(
      ...opened.warnings,
      ...(await startSetup(call, target)),
      ...(await startAgent(call, target, agent)),
    );
    call.note({ terminal: target.workspace, command: undefined });
    const [workspace = opened.workspace] = (await list(call, { target: target.workspace })).workspaces;
    return { ...opened, workspace, warnings };
  });
}

/** For `open --repair`, which is only `open` unless `root` is a worktree whose `add` was interrupted. */
export async function repairWorktree(
  call: Call,
  root: string,
  open: () => Promise<OpenResult>,
): Promise<OpenResult> {
  if (Object.keys(pendingSteps(call, root)).length === 0) return open();
  if (!confines(await ceilingOf(call, root))) return finishWorktree(call, root, open);
  const opened = await open();
  const warning = `worktree add was interrupted in ${root}, and a confined agent cannot finish it.`;
  return { ...opened, warnings: [...opened.warnings, warning] };
}

// The `worktree add` operation: checks the request, creates the worktree, then runs its pending steps.
import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { planAgent } from '../launch/agent.js';
import { authorizeLead, checkAgentCapacity } from '../launch/delegation.js';
import { checkPromptHasAgent } from '../launch/launch.js';
import { checkTerminalName } from '../launch/plan.js';
import { checkArgumentSize } from '../launch/program.js';
import type { OpenedWorkspace } from '../open/open.js';
import { openProject, resolveOpenRequest } from '../open/project.js';
import { isDirectory } from '../system/files.js';
import { PERSON } from '../types.js';
import { loadInventory } from '../workspaces/inventory.js';
import { checkBranchName } from './branch.js';
import { ensureWorktree } from './create.js';
import { gitValue } from './git.js';
import { runPendingSteps } from './pending-steps.js';
import type { BranchStart } from './record.js';
import { readRepository } from './repository.js';
import { authorizedDirectory, type WorktreeRef } from './request.js';

export interface AddRequest extends WorktreeRef {
  agent?: string;
  prompt?: string;
  plain?: boolean;
}

async function checkAgent(call: Call, { agent, prompt }: AddRequest): Promise<void> {
  checkPromptHasAgent({ agent, prompt });
  if (agent === undefined) return;
  await planAgent(call, { agent, prompt, args: [], actor: call.actor });
  checkTerminalName(agent);
  checkArgumentSize(prompt ?? '', 'The prompt');
  if (call.actor !== PERSON)
    checkAgentCapacity(await authorizeLead(call, call.cwd), (await loadInventory(call)).workspaces);
}

/** The checkout that `cwd` is in. For a bare repository, that of its default branch if there is one. */
export async function sourceCheckout(call: Call, cwd: string): Promise<string> {
  const toplevel = await gitValue(call, cwd, ['rev-parse', '--show-toplevel']);
  if (toplevel) return toplevel;
  const { main, linked } = await readRepository(call, cwd);
  const head = await gitValue(call, cwd, ['symbolic-ref', '--quiet', 'HEAD']);
  return (linked.find(({ branch, path }) => `refs/heads/${branch}` === head && isDirectory(path)) ?? main)
    .path;
}

async function openWorktree(call: Call, path: string, plain?: boolean): Promise<OpenedWorkspace> {
  const request = await resolveOpenRequest(call, { dir: path, exact: true, plain });
  try {
    return await openProject(call, request);
  } catch (error) {
    // The branch has its own, untrusted project file. The worktree already exists, and its setup must still run.
    if (!isFailure(error, 'config_untrusted')) throw error;
    const opened = await openProject(call, { ...request, plain: true });
    return { ...opened, warnings: [`${error.message} ${error.hint}`, ...opened.warnings] };
  }
}

export async function addWorktree(
  call: Call,
  input: AddRequest,
): Promise<OpenedWorkspace & BranchStart & { branch: string }> {
  const cwd = await authorizedDirectory(call, input);
  await checkBranchName(call, cwd, input.branch);
  await checkAgent(call, input);
  const source = await sourceCheckout(call, cwd);
  const plain = input.plain === true && call.actor === PERSON;
  const { copy = [], setup = [] } = (plain ? null : await trustedProject(call, source))?.file.worktree ?? {};
  // Fail before creating anything if tmux is missing or unresponsive.
  await loadInventory(call);

  const lead = call.actor === PERSON ? undefined : call.actor;
  const agent = input.agent === undefined ? undefined : { name: input.agent, prompt: input.prompt, lead };
  const request = { branch: input.branch, cwd, source, copy, setup, agent, plain };
  const { path, warnings, ...branch } = await ensureWorktree(call, request);
  call.note({ detail: branch.branch });
  const opened = await runPendingSteps(call, path, () => openWorktree(call, path, input.plain), agent);
  return { ...opened, ...branch, warnings: [...warnings, ...opened.warnings] };
}

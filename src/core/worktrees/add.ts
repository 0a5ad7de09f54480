// The `worktree add` operation: checks the request, creates a worktree for each agent, then runs their pending steps.
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { branchesFor } from '../format/branch-name.js';
import { planAgent } from '../launch/agent.js';
import { checkAgentLaunch } from '../launch/confined-agent.js';
import { authorizeLead, checkAgentCapacity } from '../launch/delegation.js';
import { checkPromptHasAgent } from '../launch/launch.js';
import { checkTerminalName } from '../launch/plan.js';
import { checkArgumentSize } from '../launch/program.js';
import type { OpenedWorkspace } from '../open/open.js';
import { openProject, resolveOpenRequest } from '../open/project.js';
import { PERSON } from '../types.js';
import { loadInventory } from '../workspaces/inventory.js';
import { checkBranchName, localName, planBranch, readRefs } from './branch.js';
import { checkWorktree, ensureWorktree, type WorktreeRequest } from './create.js';
import { finishWorktree, type PreparedWorktree, prepareWorktree } from './pending-steps.js';
import { packageOf, projectSteps, sourceCheckout } from './project-steps.js';
import type { AgentStep, BranchStart } from './record.js';
import { readRepository } from './repository.js';
import { authorizedDirectory, type WorktreeRef } from './request.js';
import { defaultStart, namedStart } from './start-point.js';

export interface AddRequest extends WorktreeRef {
  base?: string;
  /** One agent, or several separated by commas. */
  agent?: string;
  prompt?: string;
  profile?: string;
  unattended?: boolean;
  args?: string[];
  /** Return as soon as the setup has started. */
  background?: boolean;
  plain?: boolean;
}

export type AddedWorktree = PreparedWorktree & BranchStart & { branch: string; waitsFor?: string };

function agentsIn({ actor }: Call, { agent, prompt, profile, unattended, args }: AddRequest): AgentStep[] {
  checkPromptHasAgent({ agent, prompt });
  const options = { profile, unattended: unattended || undefined, args: args?.length ? args : undefined };
  const lead = actor === PERSON ? undefined : actor;
  if (agent !== undefined)
    return agent.split(',').map((name) => ({ ...options, name: name.trim(), prompt, lead }));
  const stray = profile
    ? '--profile'
    : unattended
      ? '--unattended'
      : options.args && `The argument "${options.args[0]}"`;
  if (stray)
    throw new LeasemuxError('bad_input', `${stray} requires an agent.`, 'Add --agent, or remove it.');
  return [];
}

async function checkAgent(
  call: Call,
  source: string,
  { name, prompt, profile, unattended, args = [] }: AgentStep,
): Promise<void> {
  await planAgent(call, { agent: name, prompt, args, actor: call.actor });
  checkTerminalName(name);
  await checkAgentLaunch(call, source, { agent: name, profile, unattended });
  checkArgumentSize(prompt ?? '', 'The prompt');
  if (call.actor !== PERSON)
    checkAgentCapacity(await authorizeLead(call, call.cwd), (await loadInventory(call)).workspaces);
}

async function openWorktree(call: Call, path: string, plain?: boolean): Promise<OpenedWorkspace> {
  const request = await resolveOpenRequest(call, { dir: path, exact: true, plain });
  try {
    return await openProject(call, request);
  } catch (error) {
    // The branch has its own, untrusted project file. The worktree already exists, and its setup must still run.
    if (!isFailure(error, 'config_untrusted')) throw error;
    const opened = await openProject(call, { ...request, plain: true, keepsVariables: true });
    return { ...opened, warnings: [`${error.message} ${error.hint}`, ...opened.warnings] };
  }
}

/** Checks everything, and returns one request for each worktree. */
async function planWorktrees(call: Call, input: AddRequest): Promise<WorktreeRequest[]> {
  const cwd = await authorizedDirectory(call, input);
  const repository = await readRepository(call, cwd);
  await checkBranchName(call, cwd, input.branch);
  const source = await sourceCheckout(call, cwd);
  const agents = agentsIn(call, input);
  for (const agent of agents) await checkAgent(call, source, agent);
  const plain = input.plain === true && call.actor === PERSON;
  const folder = packageOf(call, source, cwd);
  const steps = plain ? { copy: [], setup: [] } : await projectSteps(call, source, folder);
  // Fail before creating anything if tmux is missing or unresponsive.
  await loadInventory(call);

  const refs = await readRefs(call, cwd);
  const isShared = agents.length > 1;
  // Several agents cannot share a branch that exists, so theirs start from it.
  const named =
    input.base ?? (isShared && planBranch(refs, input.branch).kind !== 'new' ? input.branch : undefined);
  const base = await (named === undefined
    ? defaultStart(call, repository, refs, cwd)
    : namedStart(call, cwd, refs, named));
  const common = { ...steps, cwd, source, folder, plain, base, isBaseNamed: input.base !== undefined };
  const branches = branchesFor(
    isShared ? localName(refs, input.branch) : input.branch,
    agents.map(({ name }) => name),
  );
  const requests = branches.map((branch, index) => {
    const agent = agents[index];
    return { ...common, branch, agent: agent && { ...agent, folder } };
  });
  if (isShared) for (const request of requests) await checkWorktree(call, request, refs);
  return requests;
}

/** Returns at least one worktree. Their setups run at the same time, and each agent waits only for its own. */
export async function addWorktrees(call: Call, input: AddRequest): Promise<AddedWorktree[]> {
  const prepared: AddedWorktree[] = [];
  for (const request of await planWorktrees(call, input)) {
    const { path, warnings, ...branch } = await ensureWorktree(call, request);
    call.note({ detail: [...prepared, branch].map((one) => one.branch).join(', ') });
    const opened = await prepareWorktree(
      call,
      path,
      () => openWorktree(call, path, input.plain),
      request.agent,
    );
    prepared.push({ ...opened, ...branch, warnings: [...warnings, ...opened.warnings] });
  }
  const waitMs = input.background && call.actor === PERSON ? 0 : undefined;
  const finishing = prepared.map(async (one) => ({ ...one, ...(await finishWorktree(call, one, waitMs)) }));
  // One agent's failure must not cut the launch of another short.
  await Promise.allSettled(finishing);
  return Promise.all(finishing);
}

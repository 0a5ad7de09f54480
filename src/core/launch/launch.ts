// The `launch` operation: plans the terminal that was requested, starts it, and records the result.
import { afterLaunchWithPrompt, type Turn } from '../agents/turns.js';
import type { Call, Scope } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { changeLease } from '../leases/changes.js';
import { isAgent } from '../leases/lease-state.js';
import { serverLeaseTerms } from '../leases/server-lease.js';
import { retryAfterApproval } from '../profiles/approval-retry.js';
import { maskedLine, withoutSecrets } from '../redact.js';
import { updateNote } from '../store/terminal-notes.js';
import { updateTerminalRecord } from '../store/terminal-records.js';
import type { Environment } from '../system/environment.js';
import { ownIdentity } from '../system/identity.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { actorToLaunch } from '../workspaces/actor-name.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { saveBestEffort } from '../workspaces/save-best-effort.js';
import { saveAndInstallHooks } from '../workspaces/save.js';
import { requireInScope } from '../workspaces/scope.js';
import { planAgent } from './agent.js';
import { checkUnattendedHasAgent, confinementWarnings, planConfinement } from './confined-agent.js';
import { environmentWithLogin, loginNamesOf, planDelegation, withOnlySecrets } from './delegation.js';
import { planLaunch, type TerminalRequest } from './plan.js';
import { type StartResult, startTerminal } from './start.js';
import type { LeaseTerms } from './startup.js';
import type { TerminalPlan } from './terminal-plan.js';

export interface LaunchRequest extends TerminalRequest {
  /** A coding agent to start. `program` then holds its extra arguments. */
  agent?: string;
  prompt?: string;
  /** Skip the agent's permission prompts, in a sandbox. */
  unattended?: boolean;
  /** Which terminals the agent's MCP tools may access. */
  scope?: Scope['reach'];
  /** How long to wait for the user's approval, in milliseconds. */
  wait?: number;
  /** It runs a worktree's setup commands. */
  isSetup?: boolean;
}

export interface LaunchResult extends StartResult {
  /** Set only if the request had a prompt. */
  promptDelivered?: boolean;
}

export function checkPromptHasAgent({ agent, prompt }: Pick<LaunchRequest, 'agent' | 'prompt'>): void {
  if (prompt !== undefined && agent === undefined)
    throw new LeasemuxError('bad_input', '--prompt requires an agent.', 'Add --agent, or use lmx send.');
}

function checkScope({ actor }: Call, { agent, scope }: LaunchRequest): void {
  if (scope !== undefined && agent === undefined)
    throw new LeasemuxError('bad_input', '--scope requires an agent.', 'Add --agent.');
  if (scope === 'workspace' && isAgent(actor))
    throw new LeasemuxError(
      'not_allowed',
      "Only the user can give an agent access to all of a workspace's terminals.",
      'Launch it without a scope, or ask the user.',
    );
}

async function planRequest(
  call: Call,
  workspace: WorkspaceHandle,
  request: LaunchRequest,
): Promise<TerminalPlan> {
  checkPromptHasAgent(request);
  checkUnattendedHasAgent(request);
  checkScope(call, request);
  const { agent, prompt, scope, program: args = [] } = request;
  if (agent === undefined) {
    if (call.scope?.reach !== 'own' || request.session !== undefined)
      return planLaunch(call, workspace, request);
    throw new LeasemuxError(
      'not_allowed',
      "A terminal without a session key would be outside this agent's scope.",
      'Launch it with the MCP tool sys_terminal_launch.',
    );
  }

  const delegation = isAgent(call.actor) ? await planDelegation(call, workspace) : undefined;
  const plan = await planLaunch(call, workspace, { ...request, program: [agent, ...args] });
  const actor = await actorToLaunch(call, workspace.name, plan.name);
  const root = workspace.root ?? plan.cwd;
  const { unattended, ...confinement } = await planConfinement(
    call,
    root,
    { ...request, agent },
    plan.record?.profile,
  );
  const setUp = await planAgent(call, { agent, prompt, args, actor, unattended, scope });
  let { profile } = confinement;
  if (profile && delegation) profile = withOnlySecrets(profile, await loginNamesOf(call, agent));
  const codingAgent = { agent, actor, args: withoutSecrets(args), delegation, unattended, scope };
  return { ...plan, setUp, record: { ...plan.record, profile, codingAgent } };
}

/** Ties a terminal to the long-lived agent process, such as an MCP server, that asked for it. */
async function bindToThisProcess(
  call: Call,
  terminal: TerminalHandle,
  outcome: StartResult['outcome'],
  lease: LeaseTerms,
): Promise<void> {
  if (terminal.record) {
    updateTerminalRecord(call.store, terminal.record.id, {
      agent: { process: ownIdentity(), seenAt: Date.now() },
    });
  }
  if (outcome === 'launched') return;
  // A restarted server leases its terminal again, unless someone else holds it now.
  await changeLease(call, terminal, { kind: 'acquire', ...lease }).catch((error: unknown) => {
    if (!isFailure(error, 'lease_held')) throw error;
  });
}

function argumentWarnings({ agent, program: args = [] }: LaunchRequest): string[] {
  if (agent === undefined || withoutSecrets(args).length === args.length) return [];
  return [
    `An argument of ${agent} looks like a secret and is not stored, so a restart or restore leaves it out. To keep it, put it in agents.${agent}.args in your leasemux.yaml.`,
  ];
}

/** `environment` replaces the caller's as the one that the terminal inherits. */
export async function launchTerminal(
  call: Call,
  workspace: WorkspaceHandle,
  request: LaunchRequest,
  environment?: Environment,
): Promise<LaunchResult> {
  const { prompt, session, wait } = request;
  const planned = await planRequest(call, workspace, request);
  const plan = request.isSetup ? { ...planned, record: { ...planned.record, setup: true } } : planned;
  const { argv } = plan.program;
  call.note({
    terminal: `${workspace.name}:${plan.name}`,
    ...(argv.length > 0 && { command: maskedLine(argv) }),
    ...(prompt !== undefined && { length: Buffer.byteLength(prompt) }),
  });

  const profile = plan.record?.profile;
  const profileWarnings = profile
    ? await (await import('../profiles/warnings.js')).profileWarnings(profile)
    : [];
  const { codingAgent } = plan.record ?? {};
  if (codingAgent?.delegation)
    environment ??= await environmentWithLogin(
      call,
      workspace.sessionId,
      await loginNamesOf(call, codingAgent.agent),
    );
  const lease = session === undefined ? undefined : serverLeaseTerms();
  const { outcome, terminal, warnings } = await retryAfterApproval(call, wait, () =>
    startTerminal(call, workspace, plan, { lease, environment }),
  );
  requireInScope(call, workspace, terminal);

  const isNew = outcome === 'launched';
  if (isNew && prompt !== undefined)
    updateNote<Turn>(call.store, terminal.id, 'turn', () => afterLaunchWithPrompt(Date.now()));
  if (lease) await bindToThisProcess(call, terminal, outcome, lease);
  else if (isNew && workspace.managed) await saveBestEffort(saveAndInstallHooks(call));
  return {
    outcome,
    terminal,
    ...(prompt !== undefined && { promptDelivered: isNew }),
    warnings: isNew
      ? [
          ...profileWarnings,
          ...(await confinementWarnings(call, plan.record)),
          ...argumentWarnings(request),
          ...warnings,
        ]
      : [],
  };
}

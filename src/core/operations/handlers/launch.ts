import { afterLaunchWithPrompt, type Turn } from '../../agents/turns.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { confines } from '../../profiles/profile.js';
import { maskedLine } from '../../redact.js';
import type { Terminal } from '../../types.js';
import { updateNote } from '../../store/terminal-notes.js';
import { updateTerminalRecord } from '../../store/terminal-records.js';
import { ownIdentity } from '../../system/identity.js';
import { describeTerminal } from '../../terminals/status/status.js';
import { shellLine } from '../../format/text.js';
import { planAgent } from '../../launch/agent.js';
import { workspaceForAgent } from '../../open/open.js';
import { launchTerminal } from '../../launch/start.js';
import { type LaunchRequest, planLaunch } from '../../launch/plan.js';
import { type TargetRef, checkInstance, findWorkspace, requireRunning } from '../../workspaces/resolve.js';
import { saveBestEffort } from '../../workspaces/save-best-effort.js';
import { saveAndInstallHooks } from '../../workspaces/save.js';
import { requireInScope } from '../../workspaces/scope.js';
import { type WorkspaceHandle, loadInventory } from '../../workspaces/inventory.js';
import { parseTarget } from '../../workspaces/target.js';
import { actorNamedAfter } from '../actor.js';
import { retryAfterApproval } from './approvals.js';
import { serverLeaseTerms } from './heartbeat.js';

type LaunchInput = TargetRef &
  Omit<LaunchRequest, 'name'> & { agent?: string; prompt?: string; wait?: number };

async function placeFor(call: Call, ref: TargetRef, name: string | null): Promise<WorkspaceHandle> {
  if (call.scope) return workspaceForAgent(call, call.scope.root);
  const seen = await loadInventory(call);
  checkInstance(seen, ref);
  const workspace = findWorkspace(call, seen, name);
  requireRunning(workspace);
  return workspace;
}

export function checkPromptHasAgent({ agent, prompt }: Pick<LaunchInput, 'agent' | 'prompt'>): void {
  if (prompt !== undefined && agent === undefined)
    throw new LeasemuxError('bad_input', '--prompt is for an agent.', 'Add --agent, or use lmx send.');
}

export async function launch(
  call: Call,
  input: LaunchInput,
): Promise<{
  outcome: 'launched' | 'already_running';
  terminal: Terminal;
  promptDelivered?: boolean;
  warnings?: string[];
}> {
  const target = parseTarget(input.target);
  if (target.kind !== 'terminal') {
    throw new LeasemuxError(
      'bad_input',
      'A new terminal needs a name.',
      'Write WORKSPACE:NAME, or :NAME in the workspace.',
    );
  }
  const workspace = await placeFor(call, input, target.workspace);
  const { agent, prompt, program: args = [] } = input;
  checkPromptHasAgent(input);
  const plan = await planLaunch(call, workspace, {
    ...input,
    name: target.terminal,
    ...(agent && { program: [agent, ...args] }),
  });
  if (agent !== undefined && confines(plan.record?.profile)) {
    throw new LeasemuxError(
      'not_allowed',
      "A profile confines an agent's terminals, not the agent's own process, so --agent cannot have a confining one.",
      'Launch it without, and bound its terminals with: lmx config set agent_profile NAME',
    );
  }
  const actor = actorNamedAfter({ sessionName: workspace.name, name: plan.name, id: plan.name });
  const programIn = agent === undefined ? undefined : await planAgent(call, { agent, prompt, args, actor });
  if (prompt !== undefined) call.note({ length: Buffer.byteLength(prompt) });
  const { argv } = plan.program;
  call.note({
    terminal: `${workspace.name}:${plan.name}`,
    ...(argv.length > 0 && { command: maskedLine(argv) }),
  });

  // Arguments that look like secrets are not kept, so a restored agent goes without them.
  const codingAgent =
    agent === undefined
      ? undefined
      : { agent, actor, args: maskedLine(args) === shellLine(args) ? args : [] };
  const record = { ...plan.record, codingAgent };
  const keep = input.session === undefined ? null : serverLeaseTerms();
  const { profile } = record;
  const aboutProfile = profile
    ? await (await import('../../profiles/warnings.js')).profileWarnings(profile)
    : [];
  const {
    outcome,
    terminal,
    warnings: aboutLaunch = [],
  } = await retryAfterApproval(call, input.wait, () =>
    launchTerminal(call, workspace, { ...plan, record, programIn, startsAgent: agent !== undefined, keep }),
  );
  requireInScope(call, workspace, terminal);
  if (prompt !== undefined && outcome === 'launched') {
    updateNote<Turn>(call.store, terminal.id, 'turn', () => afterLaunchWithPrompt(Date.now()));
  }
  if (keep && terminal.record) {
    updateTerminalRecord(call.store, terminal.record.id, {
      agent: { process: ownIdentity(), seenAt: Date.now() },
    });
  }
  if (keep && outcome === 'already_running') {
    // A server that has restarted leases its terminal again, unless another holds it now.
    await changeLease(call, terminal, { kind: 'acquire', ...keep }).catch((error: unknown) => {
      if (!isFailure(error, 'lease_held')) throw error;
    });
  }
  if (!keep && workspace.managed && outcome === 'launched') await saveBestEffort(saveAndInstallHooks(call));
  const warnings = outcome === 'launched' ? [...aboutProfile, ...aboutLaunch] : [];
  return {
    outcome,
    terminal: await describeTerminal(call, terminal),
    ...(prompt !== undefined && { promptDelivered: outcome === 'launched' }),
    ...(warnings.length > 0 && { warnings }),
  };
}

import { afterLaunchWithPrompt, type Turn } from '../../agents/turns.js';
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { confines } from '../../profiles/profile.js';
import { maskedLine } from '../../redact.js';
import type { Terminal } from '../../types.js';
import { reviseNote } from '../../store/terminal-notes.js';
import { amendTerminalRecord } from '../../store/terminal-records.js';
import { ownIdentity } from '../../system/identity.js';
import { describeTerminal } from '../../terminals/status/status.js';
import { shellLine } from '../../format/text.js';
import { planAgent } from '../../launch/agent.js';
import { placeForAgent } from '../../open/open.js';
import { launchIn } from '../../launch/launch.js';
import { type LaunchRequest, planLaunch } from '../../launch/plan.js';
import { type Aim, checkInstance, findPlace, requireRunning } from '../../workspaces/resolve.js';
import { asAfterthought } from '../../workspaces/save-best-effort.js';
import { keepSaved } from '../../workspaces/save.js';
import { requireInScope } from '../../workspaces/scope.js';
import { type Place, survey } from '../../workspaces/inventory.js';
import { parseTarget } from '../../workspaces/target.js';
import { actorNamedAfter } from '../actor.js';
import { awaitingApproval } from './approvals.js';
import { serverTerms } from './heartbeat.js';

type LaunchInput = Aim & Omit<LaunchRequest, 'name'> & { agent?: string; prompt?: string; wait?: number };

async function placeFor(call: Call, aim: Aim, workspace: string | null): Promise<Place> {
  if (call.scope) return placeForAgent(call, call.scope.root);
  const seen = await survey(call);
  checkInstance(seen, aim);
  const place = findPlace(call, seen, workspace);
  requireRunning(place);
  return place;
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
  const place = await placeFor(call, input, target.workspace);
  const { agent, prompt, program: args = [] } = input;
  checkPromptHasAgent(input);
  const plan = await planLaunch(call, place, {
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
  const actor = actorNamedAfter({ sessionName: place.name, name: plan.name, id: plan.name });
  const programIn = agent === undefined ? undefined : await planAgent(call, { agent, prompt, args, actor });
  if (prompt !== undefined) call.note({ length: Buffer.byteLength(prompt) });
  const { argv } = plan.program;
  call.note({
    terminal: `${place.name}:${plan.name}`,
    ...(argv.length > 0 && { command: maskedLine(argv) }),
  });

  // Arguments that look like secrets are not kept, so a restored agent goes without them.
  const codingAgent =
    agent === undefined
      ? undefined
      : { agent, actor, args: maskedLine(args) === shellLine(args) ? args : [] };
  const record = { ...plan.record, codingAgent };
  const keep = input.session === undefined ? null : serverTerms();
  const { profile } = record;
  const aboutProfile = profile
    ? await (await import('../../profiles/warnings.js')).profileWarnings(profile)
    : [];
  const {
    outcome,
    terminal,
    warnings: aboutLaunch = [],
  } = await awaitingApproval(call, input.wait, () =>
    launchIn(call, place, { ...plan, record, programIn, startsAgent: agent !== undefined, keep }),
  );
  requireInScope(call, place, terminal);
  if (prompt !== undefined && outcome === 'launched') {
    reviseNote<Turn>(call.store, terminal.id, 'turn', () => afterLaunchWithPrompt(Date.now()));
  }
  if (keep && terminal.record) {
    amendTerminalRecord(call.store, terminal.record.id, {
      agent: { process: ownIdentity(), seenAt: Date.now() },
    });
  }
  if (keep && outcome === 'already_running') {
    // A server that has restarted leases its terminal again, unless another holds it now.
    await changeLease(call, terminal, { kind: 'acquire', ...keep }).catch((error: unknown) => {
      if (!isFailure(error, 'lease_held')) throw error;
    });
  }
  if (!keep && place.managed && outcome === 'launched') await asAfterthought(keepSaved(call));
  const warnings = outcome === 'launched' ? [...aboutProfile, ...aboutLaunch] : [];
  return {
    outcome,
    terminal: await describeTerminal(call, terminal),
    ...(prompt !== undefined && { promptDelivered: outcome === 'launched' }),
    ...(warnings.length > 0 && { warnings }),
  };
}

import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { maskedLine } from '../../secrets.js';
import type { Terminal } from '../../shapes.js';
import { amendTerminalRecord } from '../../store/terminal-records.js';
import { ownIdentity } from '../../system/identity.js';
import { describeTerminal } from '../../terminals/status.js';
import { launchIn } from '../../workspaces/launch.js';
import { placeForAgent } from '../../workspaces/open.js';
import { type LaunchRequest, planLaunch } from '../../workspaces/plan.js';
import { type Aim, checkInstance, findPlace, requireRunning } from '../../workspaces/resolve.js';
import { requireInScope } from '../../workspaces/scope.js';
import { type Place, survey } from '../../workspaces/survey.js';
import { parseTarget } from '../../workspaces/target.js';
import { serverTerms } from './presence.js';

type LaunchInput = Aim & Omit<LaunchRequest, 'name'>;

async function placeFor(call: Call, aim: Aim, workspace: string | null): Promise<Place> {
  if (call.scope) return placeForAgent(call, call.scope.root);
  const seen = await survey(call);
  checkInstance(seen, aim);
  const place = findPlace(call, seen, workspace);
  requireRunning(place);
  return place;
}

export async function launch(
  call: Call,
  input: LaunchInput,
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal }> {
  const target = parseTarget(input.target);
  if (target.kind !== 'terminal') {
    throw new LeasemuxError(
      'bad_input',
      'A new terminal needs a name.',
      'Write WORKSPACE:NAME, or :NAME in the workspace.',
    );
  }
  const place = await placeFor(call, input, target.workspace);
  const plan = await planLaunch(call, place, { ...input, name: target.terminal });
  const { argv } = plan.program;
  call.note({
    terminal: `${place.name}:${plan.name}`,
    ...(argv.length > 0 && { command: maskedLine(argv) }),
  });

  const keep = input.session === undefined ? null : serverTerms();
  const { outcome, terminal } = await launchIn(call, place, { ...plan, keep });
  requireInScope(call, place, terminal);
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
  return { outcome, terminal: await describeTerminal(call, terminal) };
}

import { agentPrograms, ignoringConfigErrors } from '../agents/catalogue.js';
import { agentByMarker, agentIn } from '../agents/recognise.js';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isActorName } from '../leases/lease-state.js';
import { foregroundOf } from '../system/processes.js';
import { type Pane, takeSnapshot } from '../tmux/snapshot.js';
import { enclosingSocket } from '../tmux/socket.js';
import { PERSON } from '../types.js';
import { actorOfPane } from '../workspaces/actor-name.js';
import { isPaneId } from '../workspaces/target.js';

export function checkAgentName(name: string): string {
  if (name.toLowerCase() === PERSON) {
    throw new LeasemuxError(
      'bad_input',
      `The name "${PERSON}" is reserved for the user.`,
      'Choose another name, or omit --as and unset LEASEMUX_ACTOR.',
    );
  }
  if (isActorName(name)) return name;
  throw new LeasemuxError(
    'bad_input',
    `"${name}" is not a valid agent name.`,
    'Use up to 128 letters, digits and _ . : @ + -',
  );
}

/** The pane in which this process runs, if it belongs to the tmux server in use. */
export async function callingPane({ env, tmux }: Context): Promise<Pane | undefined> {
  const paneId = env.TMUX_PANE ?? '';
  if (!isPaneId(paneId) || enclosingSocket(env) !== tmux.socket.path) return undefined;
  const { panes } = await takeSnapshot(tmux, { paneId });
  return panes.find(({ workspaceKey }) => workspaceKey) ?? panes[0];
}

/** A pane may have inherited a user-defined marker from the tmux server, so there only its process counts. */
async function agentAround(context: Context, pane: Pane | undefined): Promise<string | null> {
  const agents = await agentPrograms(ignoringConfigErrors(context));
  if (!pane) return agentByMarker(context.env, agents);
  const foreground = foregroundOf(pane.pid);
  return foreground && agentIn(foreground, agents);
}

/** Detects who is calling, when no actor was given. */
export async function detectActor(context: Context): Promise<string> {
  const pane = await callingPane(context);
  const inherited = context.env.LEASEMUX_ACTOR;
  // After a takeover, the user types in a shell whose environment still has the agent's name.
  if (inherited && pane?.holder !== PERSON) return checkAgentName(inherited);

  const agent = agentByMarker(context.env) ?? (await agentAround(context, pane));
  if (!agent) return PERSON;
  return pane ? actorOfPane(context, pane) : agent;
}

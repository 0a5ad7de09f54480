import { agentPrograms, ignoringConfigErrors } from '../agents/catalogue.js';
import { agentByMarker, agentIn } from '../agents/recognise.js';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isActorName } from '../leases/lease-state.js';
import { PERSON } from '../types.js';
import { foregroundOf } from '../system/processes.js';
import { type Pane, takeSnapshot } from '../tmux/snapshot.js';
import { enclosingSocket } from '../tmux/socket.js';
import { actorNamedAfter } from '../workspaces/actor-name.js';
import { isPaneId } from '../workspaces/target.js';

export function checkAgentName(name: string): string {
  if (name.toLowerCase() === PERSON) {
    throw new LeasemuxError(
      'bad_input',
      `The name "${PERSON}" is the person's.`,
      'Choose another, or leave out --as and LEASEMUX_ACTOR.',
    );
  }
  if (isActorName(name)) return name;
  throw new LeasemuxError(
    'bad_input',
    `"${name}" cannot be an agent's name.`,
    'Use up to 128 letters, digits and _ . : @ + -',
  );
}

/** The pane in which this process runs, if it is on the server that we serve. */
export async function callingPane({ env, tmux }: Context): Promise<Pane | undefined> {
  const paneId = env.TMUX_PANE ?? '';
  if (!isPaneId(paneId) || enclosingSocket(env) !== tmux.socket.path) return undefined;
  const { panes } = await takeSnapshot(tmux, { paneId });
  return panes.find(({ workspaceKey }) => workspaceKey) ?? panes[0];
}

export { actorNamedAfter };

/** Who is calling, when the caller has not said. */
export async function detectActor(context: Context): Promise<string> {
  const pane = await callingPane(context);
  const inherited = context.env.LEASEMUX_ACTOR;
  // After a takeover, the person types in a shell that still carries the agent's name.
  if (inherited && pane?.holder !== PERSON) return checkAgentName(inherited);

  const foreground = pane && foregroundOf(pane.pid);
  const agent =
    agentByMarker(context.env) ??
    (foreground && agentIn(foreground, await agentPrograms(ignoringConfigErrors(context))));
  if (!agent) return PERSON;
  return pane ? actorNamedAfter(pane) : agent;
}

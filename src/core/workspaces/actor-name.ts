import type { Context } from '../context.js';
import { isActorName } from '../leases/lease-state.js';
import { terminalRecords } from '../store/terminal-records.js';
import { type Pane, takeSnapshot } from '../tmux/snapshot.js';
import { safeName } from './identity.js';

type Place = Pick<Pane, 'sessionName' | 'name' | 'id'>;

function actorNamedAfter({ sessionName, name, id }: Place): string {
  const actor = `${safeName(sessionName, 'session')}:${name || id}`;
  return isActorName(actor) ? actor : id;
}

/** Two agents with one name would share their leases. */
function firstUnused(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let count = 2; taken.includes(name); count++) name = `${wanted.slice(0, 120)}+${count}`;
  return name;
}

/**
 * The actor name of an agent that runs in this pane: its address, or the pane id if that is not a valid name. An
 * agent keeps its name through a rename.
 */
export async function actorOfPane({ tmux }: Context, pane: Pane): Promise<string> {
  if (isActorName(pane.actor)) return pane.actor;
  const kept = (await takeSnapshot(tmux)).panes.map(({ actor }) => actor);
  return firstUnused(actorNamedAfter(pane), kept);
}

/** The actor name for an agent that is about to be launched at this address. */
export async function actorToLaunch(
  { tmux, store, backend }: Context,
  sessionName: string,
  name: string,
): Promise<string> {
  const { panes } = backend === 'tmux' ? await takeSnapshot(tmux) : { panes: [] };
  const records = terminalRecords(store);
  const taken = panes
    .filter((pane) => pane.sessionName !== sessionName || pane.name !== name)
    .map((pane) => records.get(pane.record)?.codingAgent?.actor ?? pane.actor);
  return firstUnused(actorNamedAfter({ sessionName, name, id: name }), taken);
}

import { isActorName } from '../leases/lease-state.js';
import type { Pane } from '../tmux/snapshot.js';
import { safeName } from './identity.js';

/**
 * The actor name of an agent that runs in this pane: its address, or the pane id if that is not a valid name.
 */
export function actorNamedAfter({
  sessionName,
  name,
  id,
}: Pick<Pane, 'sessionName' | 'name' | 'id'>): string {
  const actor = `${safeName(sessionName, 'session')}:${name || id}`;
  return isActorName(actor) ? actor : id;
}

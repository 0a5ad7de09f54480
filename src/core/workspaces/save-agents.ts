import type { Call } from '../context.js';
import type { Round } from './round.js';
import { saveBestEffort } from './save-best-effort.js';

const lastSaved = new WeakMap<Call['tmux'], string>();

/** Saves when an agent that was typed in a shell starts, changes status or exits. No tmux hook fires for those. */
export async function saveChangedAgents(call: Call, { described }: Round): Promise<void> {
  const agents = [...described]
    .filter(([{ record }, { agent }]) => agent !== null && !record?.codingAgent)
    .map(([{ id }, { agent, status }]) => `${id} ${agent} ${status}`)
    .join();
  if (agents === (lastSaved.get(call.tmux) ?? '')) return;
  lastSaved.set(call.tmux, agents);
  await saveBestEffort((await import('./save.js')).saveAll(call));
}

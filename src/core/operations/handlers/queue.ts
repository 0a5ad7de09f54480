import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { isAgent } from '../../leases/lease-state.js';
import { queueEntries, removeEntry } from '../../store/prompt-queue.js';
import type { QueuedPrompt } from '../../workspaces/queue/prompts.js';
import { visiblePrompts } from '../../workspaces/queue/visible.js';
import { resolveTarget } from '../../workspaces/resolve.js';
import type { Handler } from '../definition.js';

export async function list(
  call: Call,
  { target }: { target?: string },
): Promise<{ prompts: QueuedPrompt[] }> {
  if (target === undefined) return { prompts: await visiblePrompts(call) };
  try {
    const { workspace, terminal } = await resolveTarget(call, { target });
    // A failed prompt can outlive its terminal, and then has only the address.
    const isAtTarget = ({ terminal: address }: QueuedPrompt) =>
      terminal ? address === terminal.address : address.startsWith(`${workspace.name}:`);
    return { prompts: (await visiblePrompts(call)).filter(isAtTarget) };
  } catch (error) {
    if (!isFailure(error, 'not_found')) throw error;
    const prompts = (await visiblePrompts(call)).filter(({ terminal }) => terminal === target);
    if (prompts.length === 0) throw error;
    return { prompts };
  }
}

export interface Removal {
  outcome: 'removed';
  id: string;
  /** The prompts that remain. */
  prompts: QueuedPrompt[];
}

const notQueued = (id: string) =>
  new LeasemuxError(
    'not_found',
    `There is no queued prompt "${id}". It may have been delivered.`,
    'Run: lmx queue ls',
  );

export const remove: Handler<{ id: string }, Removal> = async (call, { id }) => {
  const visible = await visiblePrompts(call);
  const prompt = visible.find((candidate) => candidate.id === id);
  const entry = queueEntries(call.store).find((candidate) => candidate.id === id);
  if (!prompt || !entry) throw notQueued(id);
  call.note({ terminal: prompt.terminal, detail: `queued prompt ${id}` });
  if (isAgent(call.actor) && (prompt.actor !== call.actor || entry.state === 'failed'))
    throw new LeasemuxError(
      'not_allowed',
      'An agent may remove only its own prompts, and only while they are waiting.',
      'Ask the user to remove it.',
    );
  if (entry.state === 'sending' || !removeEntry(call.store, entry))
    throw new LeasemuxError(
      'terminal_busy',
      `The prompt "${id}" is being delivered, and was not removed.`,
      'Run: lmx queue ls',
    );
  return { outcome: 'removed', id, prompts: visible.filter((other) => other !== prompt) };
};
remove.toStore = (result) => ({ ...result, prompts: [] });
remove.replay = async (call, first) => ({ ...first, prompts: await visiblePrompts(call) });

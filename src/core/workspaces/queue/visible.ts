// The queued prompts that a caller may see.
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { isAgent } from '../../leases/lease-state.js';
import { maskSecrets, redact } from '../../redact.js';
import { policyFor } from '../../terminals/policy.js';
import { loadInventory } from '../inventory.js';
import { isInScope } from '../scope.js';
import { describePrompt, type QueuedPrompt, storedPrompts } from './prompts.js';

/** An agent sees the prompts of the terminals that it may read, and its own for a terminal that has closed. */
export async function visiblePrompts(call: Call): Promise<QueuedPrompt[]> {
  const prompts = storedPrompts(call.store);
  if (prompts.length === 0) return [];
  const wanted = new Set(prompts.map(({ stored }) => stored.terminal.id));
  const open = new Map<string, { address: string; isReadable: boolean }>();
  for (const workspace of (await loadInventory(call)).workspaces) {
    for (const terminal of workspace.terminals.filter(({ id }) => wanted.has(id))) {
      // This also collects the terminal's secrets, for masking.
      const mayRead = () =>
        policyFor(call, terminal, workspace.root, 'read').then(
          () => true,
          (error: unknown) => {
            if (isFailure(error, 'not_allowed')) return false;
            throw error;
          },
        );
      const isReadable = !isAgent(call.actor) || (isInScope(call, workspace, terminal) && (await mayRead()));
      open.set(terminal.id, { address: terminal.address, isReadable });
    }
  }
  return prompts.flatMap(({ entry, stored }) => {
    const terminal = open.get(stored.terminal.id);
    const prompt = { ...describePrompt(entry, stored), ...(terminal && { terminal: terminal.address }) };
    if (!isAgent(call.actor)) return [prompt];
    const isOwn = stored.actor === call.actor;
    if (!(terminal ? terminal.isReadable : isOwn)) return [];
    const text = redact(prompt.text, call.secrets);
    return [{ ...prompt, text: isOwn ? text : maskSecrets(text) }];
  });
}

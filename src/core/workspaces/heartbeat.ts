// How a long-lived agent process, such as the MCP server, keeps its leases and releases them on exit.
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { changeLease } from '../leases/changes.js';
import { appendEvent } from '../store/journal.js';
import { updateTerminalRecord } from '../store/terminal-records.js';
import { ownIdentity } from '../system/identity.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { closeAbandoned } from './abandoned.js';
import { loadInventory } from './inventory.js';

/** How often a terminal's `seenAt` is rewritten. */
const SEEN_AT_INTERVAL_MS = 60_000;

/** Renews the leases that are tied to this process, or releases them if it is `leaving`. */
export async function heartbeat(
  call: Call,
  { leaving = false }: { leaving?: boolean },
): Promise<{ leases: number }> {
  const { workspaces } = await loadInventory(call, { claim: false });
  const terminals = workspaces.flatMap((workspace) => workspace.terminals);
  const process = ownIdentity();

  for (const { record } of terminals) {
    if (record?.agent?.process !== process || Date.now() - record.agent.seenAt < SEEN_AT_INTERVAL_MS)
      continue;
    updateTerminalRecord(call.store, record.id, { agent: { process, seenAt: Date.now() } });
  }

  const isOurs = ({ lease: { grant } }: TerminalHandle) =>
    grant?.process === process && grant.holder === call.actor && grant.state === 'live';
  const held = terminals.filter(isOurs);
  for (const terminal of held) {
    try {
      await changeLease(call, terminal, { kind: leaving ? 'release' : 'renew' });
      const { address, lease } = terminal;
      if (leaving)
        appendEvent(call.store, {
          actor: call.actor,
          action: 'release',
          terminal: address,
          outcome: 'ok',
          fence: lease.fence,
        });
    } catch (error) {
      // This terminal was taken over or closed in the meantime. Continue with the others.
      if (!isFailure(error)) throw error;
    }
  }
  if (!leaving) await closeAbandoned(call, workspaces);
  return { leases: leaving ? 0 : held.length };
}

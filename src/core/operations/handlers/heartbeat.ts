// What a long-lived agent process, such as the MCP server, does to keep and give up its leases.
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { SERVER_TTL_MS } from '../../leases/server-terms.js';
import { appendEvent } from '../../store/journal.js';
import { updateTerminalRecord } from '../../store/terminal-records.js';
import { ownIdentity } from '../../system/identity.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { closeAbandoned } from '../../workspaces/abandoned.js';
import { loadInventory } from '../../workspaces/inventory.js';

const SEEN_PRECISION_MS = 60_000;

export const serverLeaseTerms = () => ({ ttl: SERVER_TTL_MS, process: ownIdentity() });

/** Renews the leases that are tied to this process, or with `leaving` releases them. */
export async function heartbeat(
  call: Call,
  { leaving = false }: { leaving?: boolean },
): Promise<{ leases: number }> {
  const { workspaces } = await loadInventory(call, { claim: false });
  const terminals = workspaces.flatMap((workspace) => workspace.terminals);
  const process = ownIdentity();

  for (const { record } of terminals) {
    if (record?.agent?.process !== process || Date.now() - record.agent.seenAt < SEEN_PRECISION_MS) continue;
    updateTerminalRecord(call.store, record.id, { agent: { process, seenAt: Date.now() } });
  }

  const isOurs = ({ lease: { grant: grant } }: TerminalHandle) =>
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
      // It was taken or closed meanwhile, which is no reason to neglect the others.
      if (!isFailure(error)) throw error;
    }
  }
  if (!leaving) await closeAbandoned(call, workspaces);
  return { leases: leaving ? 0 : held.length };
}

import type { Delegation } from './delegation-format.js';
import type { Store } from './store.js';

/** Undefined unless the latest coding agent with this actor name was launched by another agent. */
function delegationOf(store: Store, actor: string): Delegation | undefined {
  const [row] = store.all<{ delegation: string | null }>(
    `SELECT json_extract(details, '$.codingAgent.delegation') AS delegation FROM terminals
     WHERE server = ? AND json_extract(details, '$.codingAgent.actor') = ? ORDER BY created_at DESC LIMIT 1`,
    store.server,
    actor,
  );
  return row?.delegation ? (JSON.parse(row.delegation) as Delegation) : undefined;
}

/** An agent that calls under another name with --as still has its own name in its environment. */
export const callersDelegation = (store: Store, actor: string, inherited: string | undefined) =>
  (inherited && inherited !== actor ? delegationOf(store, inherited) : undefined) ??
  delegationOf(store, actor);

import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { liveTickets, withTicket } from '../store/queues.js';
import type { Store } from '../store/store.js';
import { pollFor } from '../system/waiting.js';
import { changeLease, applyExpiry } from './changes.js';
import type { Guarded } from './guarded.js';
import type { LeaseAction } from './transitions.js';

type Acquire = Extract<LeaseAction, { kind: 'acquire' }>;

const TICKET_GRACE_MS = 15_000;
const BACK_OF_QUEUE_MS = 750;
const queueOf = ({ id }: Guarded) => `lease ${id}`;

export function waitingFor(store: Store, terminal: Guarded): string[] {
  return liveTickets(store, queueOf(terminal)).map(({ actor }) => actor);
}

// The holder and the target of a handoff need no turn. Everyone else goes after those who came first.
async function acquireInTurn(call: Call, terminal: Guarded, move: Acquire, ticketId?: number): Promise<void> {
  await applyExpiry(call, terminal);
  const [first] = terminal.lease.grant ? [] : liveTickets(call.store, queueOf(terminal));
  if (first && first.id !== ticketId && first.actor !== call.actor) {
    throw new LeasemuxError(
      'lease_held',
      `${terminal.address} is passing to ${first.actor}, who has waited longest.`,
      'Join the queue with --wait.',
      { holder: first.actor },
    );
  }
  await changeLease(call, terminal, move);
}

export async function acquire(call: Call, terminal: Guarded, move: Acquire, waitMs = 0): Promise<void> {
  if (waitMs === 0) return acquireInTurn(call, terminal, move);
  const workspace = { queue: queueOf(terminal), actor: call.actor, lifeMs: waitMs + TICKET_GRACE_MS };
  await withTicket(call.store, workspace, async (ticketId) => {
    let lookedAt = 0;
    const tryNow = async () => {
      lookedAt = Date.now();
      await terminal.refresh();
      await acquireInTurn(call, terminal, move, ticketId);
      return true;
    };
    const keepWaiting = (error: unknown) => {
      if (isFailure(error, 'lease_held', 'terminal_starting')) return false;
      throw error;
    };
    // Further back in the queue, only a handoff or a return can bring the lease.
    const isWorthALook = () =>
      Date.now() - lookedAt > BACK_OF_QUEUE_MS ||
      liveTickets(call.store, workspace.queue)[0]?.id === ticketId;
    const patience = { timeoutMs: waitMs, maxPauseMs: 150, signal: call.signal };
    // The last try is not caught, so that its refusal says who is still in the way.
    if (!(await pollFor(() => isWorthALook() && tryNow().catch(keepWaiting), patience))) await tryNow();
  });
}

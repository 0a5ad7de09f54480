import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { liveTickets, withTicket } from '../store/queues.js';
import type { Store } from '../store/store.js';
import { pollFor } from '../system/waiting.js';
import { changeLease, applyExpiry } from './changes.js';
import type { GuardedTerminal } from './guarded.js';
import type { LeaseAction } from './transitions.js';

type Acquire = Extract<LeaseAction, { kind: 'acquire' }>;

const TICKET_GRACE_MS = 15_000;
const BACK_OF_QUEUE_POLL_MS = 750;
const queueOf = ({ id }: GuardedTerminal) => `lease ${id}`;

export function waitingFor(store: Store, terminal: GuardedTerminal): string[] {
  return liveTickets(store, queueOf(terminal)).map(({ actor }) => actor);
}

// The holder and the target of a handoff skip the queue. Everyone else is served in order of arrival.
async function acquireInTurn(
  call: Call,
  terminal: GuardedTerminal,
  request: Acquire,
  ticketId?: number,
): Promise<void> {
  await applyExpiry(call, terminal);
  const [first] = terminal.lease.grant ? [] : liveTickets(call.store, queueOf(terminal));
  if (first && first.id !== ticketId && first.actor !== call.actor) {
    throw new LeasemuxError(
      'lease_held',
      `${terminal.address} goes to ${first.actor} next, who has waited longest.`,
      'Use --wait to join the queue.',
      { holder: first.actor },
    );
  }
  await changeLease(call, terminal, request);
}

export async function acquire(
  call: Call,
  terminal: GuardedTerminal,
  request: Acquire,
  waitMs = 0,
): Promise<void> {
  if (waitMs === 0) return acquireInTurn(call, terminal, request);
  const ticket = { queue: queueOf(terminal), actor: call.actor, lifeMs: waitMs + TICKET_GRACE_MS };
  await withTicket(call.store, ticket, async (ticketId) => {
    let lastAttemptAt = 0;
    const tryNow = async () => {
      lastAttemptAt = Date.now();
      await terminal.refresh();
      await acquireInTurn(call, terminal, request, ticketId);
      return true;
    };
    const keepWaiting = (error: unknown) => {
      if (isFailure(error, 'lease_held', 'terminal_starting')) return false;
      throw error;
    };
    // Poll less often behind the head of the queue, where only a handoff or a return from the user can grant
    // the lease.
    const shouldRetry = () =>
      Date.now() - lastAttemptAt > BACK_OF_QUEUE_POLL_MS ||
      liveTickets(call.store, ticket.queue)[0]?.id === ticketId;
    const pollOptions = { timeoutMs: waitMs, maxPauseMs: 150, signal: call.signal };
    // The last attempt is not caught, so that its error names the current holder.
    if (!(await pollFor(() => shouldRetry() && tryNow().catch(keepWaiting), pollOptions))) await tryNow();
  });
}

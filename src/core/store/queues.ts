import { LeasemuxError } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { isProvenDead, ownIdentity, type ProcessIdentity } from '../system/identity.js';
import { type PollOptions, pause, pollFor } from '../system/waiting.js';
import type { Store } from './store.js';

export interface Ticket {
  id: number;
  queue: string;
  actor: string;
  process: ProcessIdentity;
  expiresAt: number;
}

const LOCK_TIMEOUT_MS = 60_000;

/** A waiter sleeps this long between polls for each waiter ahead of it. */
const PAUSE_PER_WAITER_MS = 5;

function ticketsIn(store: Store, queue: string): Ticket[] {
  return store.all<Ticket>(
    'SELECT id, queue, actor, process, expires_at AS expiresAt FROM tickets WHERE queue = ? ORDER BY id',
    queue,
  );
}

/** Whether the ticket is still valid. Deletes it if it has expired or its process is dead. */
function keepIfValid(store: Store, { id, expiresAt, process }: Ticket): boolean {
  if (expiresAt >= Date.now() && !isProvenDead(process)) return true;
  store.run('DELETE FROM tickets WHERE id = ?', id);
  return false;
}

/** The valid tickets, oldest first. */
export function liveTickets(store: Store, queue: string): Ticket[] {
  return ticketsIn(store, queue).filter((ticket) => keepIfValid(store, ticket));
}

/** Waits until the ticket is first in its queue. `ahead` is the last ticket that was seen blocking it. */
async function awaitFront(
  store: Store,
  { queue, id }: Pick<Ticket, 'queue' | 'id'>,
  options: PollOptions,
): Promise<{ isFirst: boolean; ahead?: Ticket }> {
  let ahead: Ticket | undefined;
  // Check only the first ticket, and poll less often from further back, so that waiters do not starve the
  // holder.
  const poll = async () => {
    const tickets = ticketsIn(store, queue);
    const first = tickets.find((ticket) => keepIfValid(store, ticket));
    if (!first || first.id === id) return first !== undefined;
    ahead = first;
    const waitersBefore = tickets.filter((ticket) => ticket.id > first.id && ticket.id < id).length;
    if (waitersBefore > 0) await pause(waitersBefore * PAUSE_PER_WAITER_MS);
    return false;
  };
  return { isFirst: (await pollFor(poll, { maxPauseMs: 20, ...options })) === true, ahead };
}

/** Holds a ticket in a FIFO queue shared by all processes while `work` runs. */
export async function withTicket<T>(
  store: Store,
  { queue, actor, lifeMs }: { queue: string; actor: string; lifeMs: number },
  work: (ticketId: number) => Promise<T>,
): Promise<T> {
  const id = store.insert(
    'INSERT INTO tickets (queue, actor, process, expires_at) VALUES (?, ?, ?, ?)',
    queue,
    actor,
    ownIdentity(),
    Date.now() + lifeMs,
  );
  try {
    return await work(id);
  } finally {
    store.run('DELETE FROM tickets WHERE id = ? OR expires_at < ?', id, Date.now());
  }
}

interface Caller {
  store: Store;
  actor: string;
  signal?: AbortSignal;
}

interface Lock {
  queue: string;
  /** How long to wait for the lock, and how long it may then be held. */
  timeoutMs: number;
  timeoutMessage(ahead: Ticket | undefined): string;
}

/** Runs `work` under a cross-process lock. If `waited` is true, state read before the call may be stale. */
export function withQueuedLock<T>(
  { store, actor, signal }: Caller,
  { queue, timeoutMs, timeoutMessage }: Lock,
  work: (waited: boolean) => Promise<T>,
): Promise<T> {
  return withTicket(store, { queue, actor, lifeMs: 2 * timeoutMs }, async (id) => {
    const { isFirst, ahead } = await awaitFront(store, { queue, id }, { timeoutMs, signal });
    if (isFirst) return work(ahead !== undefined);
    throw new LeasemuxError(
      'terminal_busy',
      timeoutMessage(ahead),
      'Try again. If an lmx process is suspended, resume or kill it.',
    );
  });
}

/** `withQueuedLock` with the default timeout, for work that takes well under a minute. */
export function withLock<T>(caller: Caller, name: string, work: (waited: boolean) => Promise<T>): Promise<T> {
  const timeoutMessage = (ahead?: Ticket) =>
    `Timed out after ${formatDuration(LOCK_TIMEOUT_MS)} waiting for a call by ${ahead?.actor ?? 'another caller'} to finish.`;
  return withQueuedLock(caller, { queue: `lock ${name}`, timeoutMs: LOCK_TIMEOUT_MS, timeoutMessage }, work);
}

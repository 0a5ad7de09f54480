import { LeasemuxError } from '../errors.js';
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

/** A waiter sleeps this long for each other waiter before it. */
const PAUSE_PER_PLACE_MS = 5;

function ticketsIn(store: Store, queue: string): Ticket[] {
  return store.all<Ticket>(
    'SELECT id, queue, actor, process, expires_at AS expiresAt FROM tickets WHERE queue = ? ORDER BY id',
    queue,
  );
}

/** A dead process waits for nothing and holds nothing, so its ticket is removed. */
function stillCounts(store: Store, { id, expiresAt, process }: Ticket): boolean {
  if (expiresAt >= Date.now() && !isProvenDead(process)) return true;
  store.run('DELETE FROM tickets WHERE id = ?', id);
  return false;
}

/** The tickets that still count, oldest first. */
export function liveTickets(store: Store, queue: string): Ticket[] {
  return ticketsIn(store, queue).filter((ticket) => stillCounts(store, ticket));
}

/** Waits until the ticket is first. `ahead` is the last one that was seen in its way. */
async function awaitFront(
  store: Store,
  { queue, id }: Pick<Ticket, 'queue' | 'id'>,
  patience: PollOptions,
): Promise<{ isFirst: boolean; ahead?: Ticket }> {
  let ahead: Ticket | undefined;
  // Only the front is inspected, and seldom from far back: a crowd of eager waiters would starve the holder.
  const look = async () => {
    const tickets = ticketsIn(store, queue);
    const first = tickets.find((ticket) => stillCounts(store, ticket));
    if (!first || first.id === id) return first !== undefined;
    ahead = first;
    const waitersBefore = tickets.filter((ticket) => ticket.id > first.id && ticket.id < id).length;
    if (waitersBefore > 0) await pause(waitersBefore * PAUSE_PER_PLACE_MS);
    return false;
  };
  return { isFirst: (await pollFor(look, { maxPauseMs: 20, ...patience })) === true, ahead };
}

/** Stands in a first-come queue that all processes share, for as long as `work` runs. */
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
  /** How long to wait for it, and how long it may then be held. */
  patienceMs: number;
  whyNot(ahead: Ticket | undefined): string;
}

/** Runs `work` alone among all processes that use the queue. `waited` says that the world may have moved on. */
export function withQueuedLock<T>(
  { store, actor, signal }: Caller,
  { queue, patienceMs, whyNot }: Lock,
  work: (waited: boolean) => Promise<T>,
): Promise<T> {
  return withTicket(store, { queue, actor, lifeMs: 2 * patienceMs }, async (id) => {
    const { isFirst, ahead } = await awaitFront(store, { queue, id }, { timeoutMs: patienceMs, signal });
    if (isFirst) return work(ahead !== undefined);
    throw new LeasemuxError(
      'terminal_busy',
      whyNot(ahead),
      'Try again. If an lmx is suspended, resume or end it.',
    );
  });
}

/** `inTurn`, for work that takes well under a minute. */
export function withLock<T>(caller: Caller, name: string, work: (waited: boolean) => Promise<T>): Promise<T> {
  const whyNot = (ahead?: Ticket) =>
    `A call by ${ahead?.actor ?? 'another caller'} has been in the way for a minute.`;
  return withQueuedLock(caller, { queue: `lock ${name}`, patienceMs: LOCK_TIMEOUT_MS, whyNot }, work);
}

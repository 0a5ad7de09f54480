import { LeasemuxError } from '../errors.js';
import { isProvenDead, ownIdentity, type ProcessIdentity } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import type { Store } from './store.js';

export interface Ticket {
  id: number;
  queue: string;
  actor: string;
  process: ProcessIdentity;
  expiresAt: number;
}

const LOCK_WAIT_MS = 60_000;
const LOCK_HOLD_MS = 60_000;

/** The tickets that still count, oldest first: a dead process waits for nothing and holds nothing. */
export function liveTickets(store: Store, queue: string): Ticket[] {
  const tickets = store.all<Ticket>(
    'SELECT id, queue, actor, process, expires_at AS expiresAt FROM tickets WHERE queue = ? ORDER BY id',
    queue,
  );
  const gone = tickets.filter((ticket) => ticket.expiresAt < Date.now() || isProvenDead(ticket.process));
  for (const { id } of gone) store.run('DELETE FROM tickets WHERE id = ?', id);
  return tickets.filter((ticket) => !gone.includes(ticket));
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

/** Runs `work` alone among all processes that use `name`. `waited` says that the world may have moved on. */
export function withLock<T>(
  { store, actor, signal }: { store: Store; actor: string; signal?: AbortSignal },
  name: string,
  work: (waited: boolean) => Promise<T>,
): Promise<T> {
  const queue = `lock ${name}`;
  return withTicket(store, { queue, actor, lifeMs: LOCK_WAIT_MS + LOCK_HOLD_MS }, async (id) => {
    let ahead: Ticket | undefined;
    const isFirst = () => {
      const first = liveTickets(store, queue)[0];
      if (first?.id !== id) ahead = first;
      return first?.id === id;
    };
    if (await pollFor(isFirst, { timeoutMs: LOCK_WAIT_MS, maxPauseMs: 20, signal }))
      return work(ahead !== undefined);
    throw new LeasemuxError(
      'terminal_busy',
      `A call by ${ahead?.actor ?? 'another caller'} has been in the way for a minute.`,
      'Try again. If an lmx is suspended, resume or end it.',
    );
  });
}

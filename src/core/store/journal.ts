import { limits } from '../limits.js';
import type { JournalEvent } from '../types.js';
import type { SqlValue } from './sqlite.js';
import type { Store } from './store.js';

export interface Entry extends Omit<JournalEvent, 'id' | 'time'> {
  time?: number;
  /** Names an event that several processes may report, so that it is kept once. */
  origin?: string;
}

export interface JournalFilter {
  terminal?: string;
  workspace?: string;
  actor?: string;
  since?: number;
  afterId?: number;
  /** Only the newest so many. */
  limit?: number;
}

const lastEvent = (store: Store) =>
  store.all<{ time: number }>('SELECT time FROM events ORDER BY id DESC LIMIT 1')[0];

function insertEvent(store: Store, entry: Entry): void {
  const { time = Date.now(), actor, action, terminal, outcome, fence, origin = null, ...extras } = entry;
  if (origin && store.all('SELECT 1 FROM events WHERE origin = ?', origin).length > 0) return;
  // tmux tells time in whole seconds, which could put its event before the one that it followed.
  const last = lastEvent(store);
  const id = store.insert(
    `INSERT INTO events (server, time, actor, action, terminal, outcome, fence, extras, origin)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    store.server,
    last && last.time - time < 1000 ? Math.max(time, last.time) : time,
    actor,
    action,
    terminal,
    outcome,
    fence,
    JSON.stringify(extras),
    origin,
  );
  store.run('DELETE FROM events WHERE id <= ?', id - limits.journalEvents);
}

export function appendEvent(store: Store, entry: Entry): void {
  store.transaction(() => insertEvent(store, entry));
}

/** Throws before a change that could not be journaled. A glance takes no lock, and proves less. */
export function requireJournal(store: Store, check: 'rehearsal' | 'glance' = 'rehearsal'): void {
  store.requireRoom();
  const blank = { actor: '', action: '', terminal: null, outcome: '', fence: null };
  if (check === 'glance') lastEvent(store);
  else store.dryRun(() => insertEvent(store, blank));
}

/** Oldest first. */
export function readEvents(store: Store, filter: JournalFilter): JournalEvent[] {
  const conditions: [string, SqlValue | undefined][] = [
    ['server = ?', store.server],
    ['terminal = ?', filter.terminal],
    ["instr(terminal || ':', ? || ':') = 1", filter.workspace],
    ['actor = ?', filter.actor],
    ['time >= ?', filter.since],
    ['id > ?', filter.afterId],
  ];
  const given = conditions.filter((condition): condition is [string, SqlValue] => condition[1] !== undefined);
  const rows = store.all<Omit<JournalEvent, 'time'> & { time: number; extras: string }>(
    `SELECT id, time, actor, action, terminal, outcome, fence, extras FROM events
     WHERE ${given.map(([sql]) => sql).join(' AND ')} ORDER BY id DESC LIMIT ?`,
    ...given.map(([, value]) => value),
    filter.limit ?? -1,
  );
  return rows.reverse().map(({ extras, ...row }) => ({
    ...row,
    time: new Date(row.time).toISOString(),
    ...(JSON.parse(extras) as object),
  }));
}

import { limits } from '../limits.js';
import type { JournalEvent } from '../types.js';
import type { SqlValue } from './sqlite.js';
import type { Store } from './store.js';

export interface Entry extends Omit<JournalEvent, 'id' | 'time'> {
  time?: number;
  /** A deduplication key, for an event that several processes may report. */
  origin?: string;
}

export interface JournalFilter {
  terminal?: string;
  workspace?: string;
  actor?: string;
  since?: number;
  afterId?: number;
  /** Return only this many of the newest events. */
  limit?: number;
}

const lastEvent = (store: Store) =>
  store.all<{ time: number }>('SELECT time FROM events ORDER BY id DESC LIMIT 1')[0];

function insertEvent(store: Store, entry: Entry): void {
  const { time = Date.now(), actor, action, terminal, outcome, fence, origin = null, ...extras } = entry;
  if (origin && store.all('SELECT 1 FROM events WHERE origin = ?', origin).length > 0) return;
  // tmux timestamps are in whole seconds, which could date an event before the one that it followed.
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

/**
 * Throws if an event could not be journaled, so call it before making a change. `rehearsal` tries a write and
 * rolls it back. `glance` only reads: it takes no lock, but detects fewer failures.
 */
export function requireJournal(store: Store, check: 'rehearsal' | 'glance' = 'rehearsal'): void {
  store.requireFreeSpace();
  const blank = { actor: '', action: '', terminal: null, outcome: '', fence: null };
  if (check === 'glance') lastEvent(store);
  else store.dryRun(() => insertEvent(store, blank));
}

/** Returns the matching events, oldest first. */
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

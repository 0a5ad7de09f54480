// Each tmux server's events are in a database of their own, so their ids have no gaps and they never displace the
// journal.
import { limits } from '../limits.js';
import type { Notification, TerminalEvent } from '../types.js';
import type { Store } from './store.js';

/** Entry N migrates the file from format N to N + 1. Never edit a released entry. */
const migrations = [
  `
  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    terminal_id TEXT NOT NULL,
    origin TEXT UNIQUE,
    details TEXT NOT NULL
  ) STRICT;

  CREATE TABLE notifications (
    subject TEXT PRIMARY KEY,
    time INTEGER NOT NULL,
    details TEXT NOT NULL
  ) STRICT;
  `,
];

const eventLog = (store: Store) => store.sibling({ file: `events/${store.serverKey}.db`, migrations });

export interface NewEvent extends Omit<TerminalEvent, 'id' | 'time'> {
  terminalId: string;
  time?: number;
  /** A deduplication key, for an event that several processes may report. */
  origin?: string;
}

export function addEvent(
  store: Store,
  { terminalId, time = Date.now(), origin, ...details }: NewEvent,
): void {
  const log = eventLog(store);
  log.transaction(() => {
    if (origin && log.all('SELECT 1 FROM events WHERE origin = ?', origin).length > 0) return;
    const id = log.insert(
      'INSERT INTO events (time, terminal_id, origin, details) VALUES (?, ?, ?, ?)',
      time,
      terminalId,
      origin ?? null,
      JSON.stringify(details),
    );
    log.run('DELETE FROM events WHERE id <= ?', id - limits.terminalEvents);
  });
}

/** The events after this id, oldest first. */
export function eventsAfter(store: Store, afterId: number): { terminalId: string; event: TerminalEvent }[] {
  return eventLog(store)
    .all<{ id: number; time: number; terminalId: string; details: string }>(
      'SELECT id, time, terminal_id AS terminalId, details FROM events WHERE id > ? ORDER BY id',
      afterId,
    )
    .map(({ id, time, terminalId, details }) => ({
      terminalId,
      event: { id, time: new Date(time).toISOString(), ...(JSON.parse(details) as object) } as TerminalEvent,
    }));
}

export function lastEventId(store: Store): number {
  return eventLog(store).all<{ id: number | null }>('SELECT max(id) AS id FROM events')[0]?.id ?? 0;
}

export interface RaisedNotification {
  /** The id of the terminal or approval. */
  subject: string;
  time: number;
  notification: Notification;
}

const NOTIFICATION_RETENTION_MS = 30 * 86_400_000;

/** Keeps a subject's latest notification until a TUI or `lmx watch` takes it. */
export function addNotification(store: Store, { subject, time, notification }: RaisedNotification): void {
  const log = eventLog(store);
  log.run(
    'INSERT OR REPLACE INTO notifications VALUES (?, ?, ?)',
    subject,
    time,
    JSON.stringify(notification),
  );
  log.run('DELETE FROM notifications WHERE time < ?', time - NOTIFICATION_RETENTION_MS);
}

/** Removes and returns the notifications, oldest first. Each goes to one caller. */
export function takeNotifications(store: Store): RaisedNotification[] {
  const log = eventLog(store);
  if (log.all('SELECT 1 FROM notifications LIMIT 1').length === 0) return [];
  return log
    .all<{ subject: string; time: number; details: string }>('DELETE FROM notifications RETURNING *')
    .map(({ details, ...row }) => ({ ...row, notification: JSON.parse(details) as Notification }))
    .sort((a, b) => a.time - b.time);
}

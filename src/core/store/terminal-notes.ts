import type { Store } from './store.js';

/**
 * State that lmx processes share about a terminal: an agent's `turn`, the last `notice` shown, the last Inbox item
 * that was `dismissed`, and the last status (`recorded`) and `failure` of a command that were recorded as events.
 */
export type Topic = 'turn' | 'notice' | 'dismissed' | 'recorded' | 'failure';

export interface Note<T> {
  value: T;
  writtenAt: number;
}

const RETENTION_MS = 30 * 86_400_000;

export function readNote<T>(store: Store, terminal: string, topic: Topic): Note<T> | undefined {
  const [row] = store.all<Note<string>>(
    'SELECT value, written_at AS writtenAt FROM terminal_notes WHERE terminal = ? AND topic = ?',
    terminal,
    topic,
  );
  return row && { ...row, value: JSON.parse(row.value) as T };
}

export function writeNote(store: Store, terminal: string, topic: Topic, value: unknown): void {
  const sql = 'INSERT OR REPLACE INTO terminal_notes VALUES (?, ?, ?, ?)';
  store.run(sql, terminal, topic, JSON.stringify(value), Date.now());
}

/** A timestamp in the future means that the clock was set back, so it does not count as newer. */
export function isNewerThan({ writtenAt }: Note<unknown>, time: number): boolean {
  return writtenAt > time && writtenAt <= Date.now();
}

/** Updates a note atomically across processes. Takes no write lock if the value is unchanged. */
export function updateNote<T>(
  store: Store,
  terminal: string,
  topic: Topic,
  update: (note: Note<T> | undefined) => T,
): { value: T; changed: boolean } {
  const attempt = () => {
    const note = readNote<T>(store, terminal, topic);
    const value = update(note);
    return { value, changed: JSON.stringify(value) !== JSON.stringify(note?.value) };
  };
  const first = attempt();
  if (!first.changed) return first;
  return store.transaction(() => {
    const last = attempt();
    if (last.changed) writeNote(store, terminal, topic, last.value);
    return last;
  });
}

export function removeOldNotes(store: Store): void {
  store.run('DELETE FROM terminal_notes WHERE written_at < ?', Date.now() - RETENTION_MS);
}

import type { Store } from './store.js';

/** What one lmx leaves for the next about a terminal: an agent's `turn`, or the last `notice` given. */
export type Topic = 'turn' | 'notice';

export interface Note<T> {
  value: T;
  writtenAt: number;
}

const KEPT_MS = 30 * 86_400_000;

export function readNote<T>(store: Store, terminal: string, topic: Topic): Note<T> | undefined {
  const [row] = store.all<Note<string>>(
    'SELECT value, written_at AS writtenAt FROM terminal_notes WHERE terminal = ? AND topic = ?',
    terminal,
    topic,
  );
  return row && { ...row, value: JSON.parse(row.value) as T };
}

/** A note from the future is only a clock that was set back. */
export function isNewerThan({ writtenAt }: Note<unknown>, time: number): boolean {
  return writtenAt > time && writtenAt <= Date.now();
}

/** Applies `revise` without losing another process's revision. It takes no write lock when nothing changes. */
export function updateNote<T>(
  store: Store,
  terminal: string,
  topic: Topic,
  revise: (note: Note<T> | undefined) => T,
): { value: T; changed: boolean } {
  const attempt = () => {
    const note = readNote<T>(store, terminal, topic);
    const value = revise(note);
    return { value, changed: JSON.stringify(value) !== JSON.stringify(note?.value) };
  };
  const first = attempt();
  if (!first.changed) return first;
  return store.transaction(() => {
    const last = attempt();
    if (last.changed)
      store.run(
        'INSERT OR REPLACE INTO terminal_notes VALUES (?, ?, ?, ?)',
        terminal,
        topic,
        JSON.stringify(last.value),
        Date.now(),
      );
    return last;
  });
}

export function removeOldNotes(store: Store): void {
  store.run('DELETE FROM terminal_notes WHERE written_at < ?', Date.now() - KEPT_MS);
}

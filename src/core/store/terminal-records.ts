import type { ProcessIdentity } from '../system/identity.js';
import type { Store } from './store.js';

/** What we know of a terminal that we started. Its id is the spawn token, stamped on the pane. */
export interface TerminalRecord {
  id: string;
  createdAt: number;
  /** The actor that launched it. */
  owner: string;
  process?: ProcessIdentity;
  /** A shell that nobody has yet seen at its prompt. */
  awaitsPrompt?: boolean;
}

export function terminalRecords(store: Store): Map<string, TerminalRecord> {
  const rows = store.all<{ id: string; createdAt: number; details: string }>(
    'SELECT id, created_at AS createdAt, details FROM terminals WHERE server = ?',
    store.server,
  );
  return new Map(
    rows.map(({ details, ...row }) => [row.id, { ...(JSON.parse(details) as TerminalRecord), ...row }]),
  );
}

export function addTerminalRecord(store: Store, { id, createdAt, ...details }: TerminalRecord): void {
  store.run(
    'INSERT OR IGNORE INTO terminals (id, server, created_at, details) VALUES (?, ?, ?, ?)',
    id,
    store.server,
    createdAt,
    JSON.stringify(details),
  );
}

export function amendTerminalRecord(store: Store, id: string, changes: Partial<TerminalRecord>): void {
  store.run(
    'UPDATE terminals SET details = json_patch(details, ?) WHERE id = ?',
    JSON.stringify(changes),
    id,
  );
}

export function removeTerminalRecord(store: Store, id: string): void {
  store.run('DELETE FROM terminals WHERE id = ?', id);
}

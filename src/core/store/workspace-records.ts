import type { Store } from './store.js';

export interface WorkspaceRecord {
  key: string;
  name: string;
  root: string;
  /**
   * True after an explicit kill. It keeps its name and its position among recent workspaces, but is not
   * listed.
   */
  closed: boolean;
}

/** Most recently opened first. */
export function workspaceRecords(store: Store): WorkspaceRecord[] {
  return store
    .all<Omit<WorkspaceRecord, 'closed'> & { closed: number }>(
      `SELECT key, name, root, closed FROM workspaces
       WHERE server = ? ORDER BY opened_at DESC`,
      store.server,
    )
    .map((row) => ({ ...row, closed: row.closed === 1 }));
}

export function recordOpened(
  store: Store,
  { key, name, root }: Pick<WorkspaceRecord, 'key' | 'name' | 'root'>,
): void {
  store.run(
    `INSERT INTO workspaces (server, key, name, root, opened_at) VALUES (?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET name = excluded.name, opened_at = excluded.opened_at, closed = 0`,
    store.server,
    key,
    name,
    root,
    Date.now(),
  );
}

export function recordClosed(store: Store, key: string): void {
  store.run('UPDATE workspaces SET closed = 1 WHERE server = ? AND key = ?', store.server, key);
}

export function recordRenamed(store: Store, key: string, name: string): void {
  store.run('UPDATE workspaces SET name = ? WHERE server = ? AND key = ?', name, store.server, key);
}

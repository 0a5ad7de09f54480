import type { Store } from './store.js';
import type { SavedPane } from './terminal-records.js';

export type { SavedPane };

export interface SavedWindow {
  /** Null if tmux names the window automatically. */
  name: string | null;
  index: number;
  layout: string;
  focus: boolean;
  panes: SavedPane[];
}

export interface SavedWorkspace {
  key: string;
  /** The tmux server instance in which it was last seen. */
  instance: string;
  /** The name of its session at that time, which the user may have changed. */
  sessionName?: string;
  /** A restore is unfinished, so the running session must not be saved over this record yet. */
  restoring: boolean;
  windows: SavedWindow[];
}

/** All of the server's, or only the one with this key. */
export function savedWorkspaces(store: Store, key?: string): SavedWorkspace[] {
  return store
    .all<{ details: string }>(
      'SELECT details FROM saved_workspaces WHERE server = ? AND key = ifnull(?, key)',
      store.server,
      key ?? null,
    )
    .map(({ details }) => JSON.parse(details) as SavedWorkspace);
}

export function saveWorkspace(store: Store, saved: SavedWorkspace): void {
  store.run(
    'INSERT OR REPLACE INTO saved_workspaces VALUES (?, ?, ?)',
    store.server,
    saved.key,
    JSON.stringify(saved),
  );
}

export function removeSavedWorkspace(store: Store, key: string): void {
  store.run('DELETE FROM saved_workspaces WHERE server = ? AND key = ?', store.server, key);
}

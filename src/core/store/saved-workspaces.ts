import type { Store } from './store.js';
import type { TerminalRecord } from './terminal-records.js';

export interface SavedPane {
  name: string;
  cwd: string;
  focus: boolean;
  /** Absent for a pane that the person made in tmux. */
  record?: TerminalRecord;
}

export interface SavedWindow {
  /** Null while tmux names it by its program. */
  name: string | null;
  index: number;
  layout: string;
  focus: boolean;
  panes: SavedPane[];
}

export interface SavedWorkspace {
  key: string;
  /** The run of the tmux server in which it was last seen. */
  instance: string;
  /** A restore has begun and not ended, so what runs now is not yet worth saving. */
  restoring: boolean;
  windows: SavedWindow[];
}

export function savedWorkspaces(store: Store): SavedWorkspace[] {
  return store
    .all<{ details: string }>('SELECT details FROM saved_workspaces WHERE server = ?', store.server)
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

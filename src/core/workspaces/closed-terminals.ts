import type { Call } from '../context.js';
import { savedWorkspaces } from '../store/saved-workspaces.js';
import { removeOldNotes } from '../store/terminal-notes.js';
import { removeRecordsExcept } from '../store/terminal-records.js';
import { foldersOf, removeFoldersExcept } from '../terminals/folders.js';
import type { Inventory } from './inventory.js';

/** Removes what panes that closed on their own have left. The inventory must be of the whole server. */
export function removeClosedTerminalData(call: Call, { workspaces }: Inventory): void {
  const existing = workspaces.flatMap(({ terminals }) => terminals);
  removeRecordsExcept(
    call.store,
    existing.flatMap(({ record }) => record?.id ?? []),
  );
  const saved = savedWorkspaces(call.store).flatMap(({ windows }) => windows.flatMap(({ panes }) => panes));
  const awaitingRestore = saved.flatMap(({ record }) => (record ? [foldersOf(call, record.id)] : []));
  removeOldNotes(call.store);
  removeFoldersExcept(call, [...existing.map(({ folders }) => folders), ...awaitingRestore]);
}

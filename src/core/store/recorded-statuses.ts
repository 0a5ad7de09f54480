// The last status that was recorded as an event, for each terminal. It is a terminal note in the main store, so
// that a call which finds no change does not open the event log.
import type { Status } from '../types.js';
import type { Store } from './store.js';
import { readNote, writeNote } from './terminal-notes.js';

export interface Sighting {
  address: string;
  /** The terminal's first process. It changes when the pane is respawned. */
  pid: number;
  status: Status;
  agent: string | null;
  exitCode: number | null;
}

export interface Recorded extends Sighting {
  /** How many changes have been recorded. */
  count: number;
  /** The key of the tmux server on which the terminal exists. Null after it has closed. */
  openOn: string | null;
}

export const readRecorded = (store: Store, terminalId: string) =>
  readNote<Recorded>(store, terminalId, 'recorded');

export const writeRecorded = (store: Store, terminalId: string, recorded: Recorded) =>
  writeNote(store, terminalId, 'recorded', recorded);

export function moveRecorded(store: Store, terminalId: string, address: string): void {
  const sql =
    "UPDATE terminal_notes SET value = json_set(value, '$.address', ?) WHERE terminal = ? AND topic = 'recorded'";
  store.run(sql, address, terminalId);
}

/** The ids of this server's terminals that have not been recorded as closed. */
export function openTerminalIds(store: Store): string[] {
  return store
    .all<{ terminal: string }>(
      "SELECT terminal FROM terminal_notes WHERE topic = 'recorded' AND json_extract(value, '$.openOn') = ?",
      store.serverKey,
    )
    .map(({ terminal }) => terminal);
}

/** The current address of this server's terminal whose first process is `pid`, if it has been recorded. */
export function recordedAddress(store: Store, pid: number): string | undefined {
  const sql = `SELECT json_extract(value, '$.address') AS address FROM terminal_notes
    WHERE topic = 'recorded' AND json_extract(value, '$.openOn') = ? AND json_extract(value, '$.pid') = ?`;
  return store.all<{ address: string }>(sql, store.serverKey, pid)[0]?.address;
}

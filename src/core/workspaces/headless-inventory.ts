import type { Context } from '../context.js';
import { removeTerminalRecord, type TerminalRecord } from '../store/terminal-records.js';
import { isProvenDead } from '../system/identity.js';
import { foldersOf, removeFolders } from '../terminals/folders.js';
import { distantTerminal } from '../terminals/backends/foreign-pty.js';
import { PtyTerminal } from '../terminals/backends/pty.js';
import type { Place } from './inventory.js';

/** Adds each headless terminal to its workspace, which is made up if tmux has none for that root. */
export function withHeadless(context: Context, running: Place[], records: Iterable<TerminalRecord>): Place[] {
  const places = [...running];
  for (const record of records) {
    if (!record.headless) continue;
    const { workspace, name, host } = record.headless;
    const folders = foldersOf(context, record.id, true);
    if (isProvenDead(host)) {
      removeFolders(folders);
      removeTerminalRecord(context.store, record.id);
      continue;
    }
    const process = context.headless.get(record.id);
    // A process with the headless backend serves its own terminals alone.
    if (!process && context.backend === 'pty') continue;

    let place = places.find(({ key }) => key === workspace.key);
    if (!place) {
      place = {
        ...workspace,
        managed: true,
        running: true,
        instance: null,
        sessionId: null,
        recordedName: workspace.name,
        terminals: [],
      };
      places.push(place);
    }
    const address = `${place.name}:${name}`;
    place.terminals.push(
      process
        ? new PtyTerminal(process, address, name, record, folders)
        : distantTerminal(address, name, record, folders),
    );
  }
  return places;
}

import type { Context } from '../context.js';
import { removeTerminalRecord, type TerminalRecord } from '../store/terminal-records.js';
import { isProvenDead } from '../system/identity.js';
import { foreignPtyTerminal } from '../terminals/backends/foreign-pty.js';
import { PtyTerminal } from '../terminals/backends/pty.js';
import { headlessProcesses } from '../terminals/backends/pty-processes.js';
import { foldersOf, removeFolders } from '../terminals/folders.js';
import type { TerminalHandle } from '../terminals/handle.js';

type HeadlessRecord = TerminalRecord & Required<Pick<TerminalRecord, 'headless'>>;

const isHeadless = (record: TerminalRecord): record is HeadlessRecord => Boolean(record.headless);

/** The headless terminals that this process should list. Deletes those whose host process has exited. */
export function liveHeadlessRecords(context: Context, records: Iterable<TerminalRecord>): HeadlessRecord[] {
  const live: HeadlessRecord[] = [];
  for (const record of [...records].filter(isHeadless)) {
    if (isProvenDead(record.headless.host)) {
      removeFolders(foldersOf(context, record.id, true));
      removeTerminalRecord(context.store, record.id);
    } else {
      live.push(record);
    }
  }
  // A process that uses the headless backend lists only its own terminals.
  return context.backend === 'pty' ? live.filter(({ id }) => headlessProcesses(context).has(id)) : live;
}

export function headlessTerminal(
  context: Context,
  record: HeadlessRecord,
  workspaceName: string,
): TerminalHandle {
  const { name } = record.headless;
  const address = `${workspaceName}:${name}`;
  const folders = foldersOf(context, record.id, true);
  const process = headlessProcesses(context).get(record.id);
  return process
    ? new PtyTerminal(process, address, name, record, folders)
    : foreignPtyTerminal(address, name, record, folders);
}

import type { Context } from '../context.js';
import { removeTerminalRecord, type TerminalRecord } from '../store/terminal-records.js';
import { isProvenDead } from '../system/identity.js';
import { headlessProcesses } from '../terminals/backends/pty-processes.js';
import { foldersOf, removeFolders } from '../terminals/folders.js';
import { foreignPtyTerminal } from '../terminals/backends/foreign-pty.js';
import { PtyTerminal } from '../terminals/backends/pty.js';
import type { WorkspaceHandle } from './inventory.js';

/** Adds each headless terminal to its workspace, which is made up if tmux has none for that root. */
export function withHeadless(
  context: Context,
  running: WorkspaceHandle[],
  records: Iterable<TerminalRecord>,
): WorkspaceHandle[] {
  const workspaces = [...running];
  for (const record of records) {
    if (!record.headless) continue;
    const { workspace: saved, name, host } = record.headless;
    const folders = foldersOf(context, record.id, true);
    if (isProvenDead(host)) {
      removeFolders(folders);
      removeTerminalRecord(context.store, record.id);
      continue;
    }
    const process = headlessProcesses(context).get(record.id);
    // A process with the headless backend serves its own terminals alone.
    if (!process && context.backend === 'pty') continue;

    let workspace = workspaces.find(({ key }) => key === saved.key);
    if (!workspace) {
      workspace = {
        ...saved,
        managed: true,
        running: true,
        instance: null,
        sessionId: null,
        recordedName: saved.name,
        terminals: [],
      };
      workspaces.push(workspace);
    }
    const address = `${workspace.name}:${name}`;
    workspace.terminals.push(
      process
        ? new PtyTerminal(process, address, name, record, folders)
        : foreignPtyTerminal(address, name, record, folders),
    );
  }
  return workspaces;
}

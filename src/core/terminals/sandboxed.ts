// tmux's respawn-pane replaces a pane's process but keeps the options that link the pane to our record, so
// the record alone does not prove that a sandbox is in place.
import { confines } from '../profiles/profile.js';
import type { Profile } from '../store/profile-format.js';
import type { Store } from '../store/store.js';
import { terminalRecords } from '../store/terminal-records.js';
import { pidOf } from '../system/identity.js';
import type { TerminalHandle } from './handle.js';

/** The profile of the terminal's current process. Undefined unless we launched that process. */
export function enforcedProfile(terminal: TerminalHandle, record = terminal.record): Profile | undefined {
  if (!record?.profile || terminal.paneId === null) return record?.profile;
  // The process is recorded just after the pane is created, unless it has exited or the launcher was killed.
  const launchedPid = record.process ? pidOf(record.process) : terminal.launchedPid;
  const isOurs = launchedPid
    ? launchedPid === terminal.pid
    : terminal.exited || (terminal.lease.grant?.state === 'reserved' && !terminal.lease.respawned);
  return isOurs ? record.profile : undefined;
}

export function isSandboxed(store: Store, terminal: TerminalHandle): boolean {
  const { record } = terminal;
  if (!record || !confines(record.profile)) return false;
  // During a launch, the handle's record predates the process, so reload it.
  const current = record.process ? record : terminalRecords(store).get(record.id);
  return enforcedProfile(terminal, current) !== undefined;
}

// tmux's respawn-pane puts another process in a pane, and keeps the options that link it to our record.
import { confines } from '../profiles/profile.js';
import type { Profile } from '../store/profile-format.js';
import type { Store } from '../store/store.js';
import { terminalRecords } from '../store/terminal-records.js';
import { pidOf } from '../system/identity.js';
import type { TerminalHandle } from './handle.js';

/** The profile of the process that is in the terminal now. Undefined unless we launched that process. */
export function enforcedProfile(terminal: TerminalHandle, record = terminal.record): Profile | undefined {
  if (!record?.profile || terminal.paneId === null) return record?.profile;
  // The process is recorded just after the pane is made, unless it has already ended.
  const isOurs = record.process
    ? pidOf(record.process) === terminal.pid
    : terminal.exited || (terminal.lease.grant?.state === 'reserved' && !terminal.lease.respawned);
  return isOurs ? record.profile : undefined;
}

export function isSandboxed(store: Store, terminal: TerminalHandle): boolean {
  const { record } = terminal;
  if (!record || !confines(record.profile)) return false;
  // A launch holds the record as it was before the process started.
  const current = record.process ? record : terminalRecords(store).get(record.id);
  return enforcedProfile(terminal, current) !== undefined;
}

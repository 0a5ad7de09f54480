import type { TerminalHandle } from '../handle.js';
import { hasUnreadableSnapshot } from './snapshots.js';
import { foregroundShell } from './state.js';

/** Why the saved state may be behind the shell's own, or null if it is current. */
export function whyStateIsStale(terminal: TerminalHandle): string | null {
  if (hasUnreadableSnapshot(terminal.folders.shell))
    return 'its latest state is over 8 MiB, or was cut short';
  if (terminal.exited) return null;
  const shell = foregroundShell(terminal);
  if (!shell || shell.state?.phase === 'busy')
    return 'a command is running, and state is saved only at a prompt';
  if (!shell.state || shell.state.saving === 'off')
    return 'the shell that is there now does not save its state';
  return shell.state.saving === 'failed' || shell.state.phase === 'ending'
    ? 'its last save did not finish'
    : null;
}

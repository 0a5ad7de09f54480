import { formatBytes, limits } from '../../limits.js';
import type { TerminalHandle } from '../handle.js';
import { hasUnreadableSnapshot } from './snapshots.js';
import { foregroundShell } from './state.js';

/** Why the saved state may be out of date, or null if it is current. */
export function whyStateIsStale(terminal: TerminalHandle): string | null {
  const shell = foregroundShell(terminal);
  const state = shell?.state;
  if (state?.saving === 'failed' || state?.phase === 'ending') return 'its last save did not finish';
  if (hasUnreadableSnapshot(terminal.folders.shell))
    return `its latest state is over ${formatBytes(limits.shellStateBytes)}, or is truncated`;
  if (terminal.exited) return null;
  if (!shell || state?.phase === 'busy') return 'a command is running, and state is saved only at a prompt';
  return !state || state.saving === 'off' || state.saving === 'unsupported'
    ? 'the current shell does not save its state'
    : null;
}

// Explains why our hooks cannot work in a terminal.
import { basename } from 'node:path';
import { LeasemuxError } from '../../errors.js';
import { foregroundOf, processes } from '../../system/processes.js';
import { processTree } from '../../system/terminate.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from './names.js';
import { type ForegroundShell, foregroundShell, hookObstacle } from './state.js';

const causes = {
  'ble.sh': "uses ble.sh, which replaces the line editor that leasemux's hooks need",
  'read-only': "has a read-only PROMPT_COMMAND, and leasemux's hooks cannot use PS1 instead",
};

/** The error for a shell that has tried to load our hooks, and could not. */
export function hooksUnavailable(terminal: TerminalHandle, shell: ForegroundShell): LeasemuxError | null {
  const obstacle = shell.state ? null : hookObstacle(terminal, shell.pid);
  if (!obstacle) return null;
  return new LeasemuxError(
    'not_allowed',
    `The bash in ${terminal.address} ${causes[obstacle]}.`,
    'Use lmx send and lmx wait --match instead, or launch zsh or fish.',
  );
}

/** The error for a foreground program, such as `script`, that runs a shell on a terminal of its own. */
export function shellOnSecondTerminal({ address, pid }: TerminalHandle): LeasemuxError | null {
  const foreground = foregroundOf(pid);
  if (!foreground) return null;
  const inner = processTree([foreground.pid]).find(
    (member) =>
      member.foregroundGroup > 0 &&
      member.foregroundGroup !== foreground.pid &&
      interactiveShell(processes.argv(member.pid)) !== null,
  );
  if (!inner) return null;
  const wrapper = basename(processes.argv(inner.parent)[0] ?? 'a wrapper');
  return new LeasemuxError(
    'terminal_busy',
    `${address} is running ${wrapper}, which keeps its shell on a second terminal that leasemux cannot see.`,
    `Use lmx send and lmx wait --match instead, or start the shell without ${wrapper}.`,
  );
}

/** Why this terminal's shell cannot save its state, if the cause is known. */
export function savingUnavailable(terminal: TerminalHandle): LeasemuxError | null {
  const shell = foregroundShell(terminal);
  if (shell?.state?.saving === 'unsupported') {
    return new LeasemuxError(
      'not_found',
      `${terminal.address} has no saved shell state, because that needs bash 4.4 or later.`,
      'Use zsh, or install a newer bash. On macOS, run: brew install bash',
    );
  }
  if (shell?.state || terminal.exited) return null;
  return (shell && hooksUnavailable(terminal, shell)) ?? shellOnSecondTerminal(terminal);
}

// Finds out whether the terminal or the shell of a command has gone, and whether that was the command's own doing.
import { processes } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import { finalStatus, type TerminalHandle } from '../handle.js';
import { foregroundShell, readShellFile } from '../shell/state.js';
import { failed, isFinal, type RunEnd } from './ending.js';
import { stateOfShell, type Origin, type WatchedShell } from './origin.js';

/** How long a terminal may take to follow its shell, as a sandbox does. */
const TERMINAL_EXIT_MS = 1000;
const FIRST_SIGNAL_STATUS = 129;

/** All that is known about a shell that has ended. */
export interface ShellExit {
  /** Undefined if it is not known. */
  name?: string;
  /** What its hooks noted, which they do only for the `exit` command. */
  requested: number | null;
  /** The status in its end mark. On a signal, bash and fish give that of whichever command ended last. */
  marked: number | null;
  /** The status of the terminal's process, if the terminal has stayed. */
  terminalStatus: number | null;
  /** That process was the shell, and no program around it. */
  isTerminalProcess: boolean;
}

/** The status that the shell ended with by its own doing. Null if it was, or may have been, killed. */
export function ownExitCode(exit: ShellExit): number | null {
  const { name, requested, marked, terminalStatus, isTerminalProcess } = exit;
  if (requested !== null) return requested;
  // fish exits with 0 on SIGHUP.
  if (name === 'fish') return null;
  if (terminalStatus === null) return marked === 0 && name !== 'zsh' ? null : marked;
  const isOwn = terminalStatus === marked || (isTerminalProcess && terminalStatus < FIRST_SIGNAL_STATUS);
  return isOwn ? terminalStatus : null;
}

function requestedExitCode({ folders }: TerminalHandle, { shell, time }: Origin): number | null {
  const file = shell && readShellFile(`${folders.shell}/exit.${shell.ownPid}`);
  // In a sandbox, each shell has the pid of the one before it.
  return file && file.changedAt >= time - 1000 && /^\d+\n$/.test(file.text) ? Number(file.text) : null;
}

/** Whether the terminal goes on without this shell, which was nested in another program. */
async function outlives(terminal: TerminalHandle, shell: WatchedShell): Promise<boolean> {
  if (shell.pid === terminal.pid) return false;
  const goesOn = await pollFor(
    () => (foregroundShell(terminal) ? 'yes' : hasProcess(terminal) ? null : 'no'),
    {
      timeoutMs: TERMINAL_EXIT_MS,
    },
  );
  return goesOn !== 'no';
}

const hasProcess = ({ pid }: TerminalHandle) => processes.inspect(pid)?.zombie === false;

/**
 * The end of a command whose terminal or shell has gone or was replaced. Null while both are as they were.
 * `lastRecorded` gives the end that the shell reported, once none can be on its way any more.
 */
export async function detectLoss(
  terminal: TerminalHandle,
  origin: Origin,
  exists: boolean,
  lastRecorded: () => RunEnd | null | Promise<RunEnd | null>,
): Promise<RunEnd | null> {
  const { shell, terminalPid } = origin;
  const isReplaced = exists && terminal.pid !== terminalPid;
  const stays = exists && !isReplaced;
  const isAlive = stays && !terminal.exited;
  const fate = isAlive && shell ? stateOfShell(shell) : 'running';
  if (isAlive && fate === 'running') return null;
  if (isAlive && shell && fate === 'ended' && !(await outlives(terminal, shell))) return null;
  const terminalStatus = stays && terminal.exited ? await finalStatus(terminal) : null;
  if (terminalStatus === undefined) return null;

  const recorded = await lastRecorded();
  if (recorded && isFinal(recorded)) return recorded;
  // A program that is quick to end has left its own status by now, which the next look finds.
  if (shell && fate === 'replaced') return stateOfShell(shell) === 'ended' ? null : failed('shell_replaced');
  const exitCode = ownExitCode({
    name: shell?.name,
    requested: requestedExitCode(terminal, origin),
    marked: recorded?.exitCode ?? null,
    terminalStatus,
    isTerminalProcess: !shell || shell.pid === terminalPid,
  });
  if (exitCode !== null) return { exitCode, shellExited: !isAlive };
  if (!stays) return failed(isReplaced ? 'terminal_replaced' : 'terminal_closed');
  return { ...failed('shell_killed', terminalStatus), shellExited: !isAlive };
}

// Detects that a command's terminal or shell has ended, and whether the command itself caused that.
import { processes } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import { finalStatus, type TerminalHandle } from '../handle.js';
import { foregroundShell, readShellFile } from '../shell/state.js';
import { failed, isFinal, type RunEnd } from './ending.js';
import { stateOfShell, type Origin, type WatchedShell } from './origin.js';

/** How long a terminal may take to exit after its shell does, as with a sandbox. */
const TERMINAL_EXIT_TIMEOUT_MS = 1000;
const FIRST_SIGNAL_STATUS = 129;

/** What is known about a shell that has exited. */
interface ShellExit {
  /** Undefined if it is not known. */
  name?: string;
  /** The status recorded by the hooks, which do so only for the `exit` command. */
  requested: number | null;
  /** The status in the end mark. On a signal, bash and fish report the last command's status here. */
  marked: number | null;
  /** The exit status of the terminal's process, if the terminal still exists. */
  terminalStatus: number | null;
  /** The terminal's process was the shell itself, not a wrapper. */
  isTerminalProcess: boolean;
}

/** The shell's exit code if it exited voluntarily. Null if it was, or may have been, killed. */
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
  // Check the file's age, because successive sandboxed shells have the same pid.
  return file && file.changedAt >= time - 1000 && /^\d+\n$/.test(file.text) ? Number(file.text) : null;
}

/** Whether the terminal keeps running without this shell, because the shell was nested in another program. */
async function outlivesShell(terminal: TerminalHandle, shell: WatchedShell): Promise<boolean> {
  if (shell.pid === terminal.pid) return false;
  const survives = await pollFor(
    () => (foregroundShell(terminal) ? 'yes' : hasProcess(terminal) ? null : 'no'),
    {
      timeoutMs: TERMINAL_EXIT_TIMEOUT_MS,
    },
  );
  return survives !== 'no';
}

const hasProcess = ({ pid }: TerminalHandle) => processes.inspect(pid)?.zombie === false;

/**
 * The result of a command whose terminal or shell has ended or been replaced. Null if both are unchanged.
 * `lastRecorded` waits for any pending report from the shell, and returns it.
 */
export async function detectLoss(
  terminal: TerminalHandle,
  origin: Origin,
  exists: boolean,
  lastRecorded: () => RunEnd | null | Promise<RunEnd | null>,
): Promise<RunEnd | null> {
  const { shell, terminalPid } = origin;
  const isReplaced = exists && terminal.pid !== terminalPid;
  const isSameTerminal = exists && !isReplaced;
  const isAlive = isSameTerminal && !terminal.exited;
  const shellStatus = isAlive && shell ? stateOfShell(shell) : 'running';
  if (isAlive && shellStatus === 'running') return null;
  if (isAlive && shell && shellStatus === 'ended' && !(await outlivesShell(terminal, shell))) return null;
  const terminalStatus = isSameTerminal && terminal.exited ? await finalStatus(terminal) : null;
  if (terminalStatus === undefined) return null;

  const recorded = await lastRecorded();
  if (recorded && isFinal(recorded)) return recorded;
  // If the replacing program has already exited, the next poll finds its exit status.
  if (shell && shellStatus === 'replaced')
    return stateOfShell(shell) === 'ended' ? null : failed('shell_replaced');
  const exitCode = ownExitCode({
    name: shell?.name,
    requested: requestedExitCode(terminal, origin),
    marked: recorded?.exitCode ?? null,
    terminalStatus,
    isTerminalProcess: !shell || shell.pid === terminalPid,
  });
  if (exitCode !== null) return { exitCode, shellExited: !isAlive };
  if (!isSameTerminal) return failed(isReplaced ? 'terminal_replaced' : 'terminal_closed');
  return { ...failed('shell_killed', terminalStatus), shellExited: !isAlive };
}

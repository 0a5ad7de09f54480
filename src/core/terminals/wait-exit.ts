import { processes } from '../system/processes.js';
import { stillExists, type TerminalHandle } from './handle.js';
import { lastInputOf } from './input/mark.js';
import { isListening } from './input/readiness.js';
import { failed, type RunEnd, suspended } from './run/ending.js';
import { detectEnd } from './run/follow.js';
import { detectLoss } from './run/loss.js';
import { hasSuspendedJob, type Origin, watchShell } from './run/origin.js';
import { type Run, runsOf } from './run/runs.js';
import { interactiveShell } from './shell/names.js';
import { exitStatusOf, type ForegroundShell, foregroundShell, shellState } from './shell/state.js';
import { type Condition, isBehindInput } from './wait.js';

/**
 * Watches only a shell that has loaded our hooks, because a wrapper script or an rc file may call exec during
 * startup.
 */
function originNow(terminal: TerminalHandle): Origin {
  const { pid, exited } = terminal;
  const name = !exited && shellState(terminal, pid) && interactiveShell(processes.argv(pid));
  return { time: Date.now(), terminalPid: pid, shell: name ? watchShell(name, pid) : null };
}

/**
 * Only zsh's report is reliable: it reports 1 on a signal, while other shells report the last command's
 * status.
 */
function reportedExit(terminal: TerminalHandle, { shell }: Origin): RunEnd | null {
  const exitCode = shell?.name === 'zsh' ? exitStatusOf(terminal) : null;
  return exitCode === null || exitCode === 1 ? null : { exitCode, shellExited: true };
}

/** The result of the command that preceded the shell's current prompt. */
function endAtPrompt(terminal: TerminalHandle, { name, pid, state }: ForegroundShell): RunEnd {
  const input = lastInputOf(terminal);
  if (!state) {
    const hadHooks = pid === terminal.pid && input?.prompts !== undefined;
    return hadHooks ? failed('shell_replaced') : { exitCode: null, shellExited: false };
  }
  // Keys such as Ctrl-Z are sent after the job starts, so their time is not the job's start time.
  const startedAt = input?.submits ? input.time : name === 'fish' || state.status > 128 ? 0 : Infinity;
  const isSuspended =
    input?.prompts === state.prompts - 1 &&
    [0, suspended().exitCode].includes(state.status) &&
    hasSuspendedJob(pid, startedAt);
  return isSuspended ? suspended() : { exitCode: state.status, shellExited: false };
}

/** Detects the end of a command that was not started by `run`, or of the terminal's program. */
async function detectCommandEnd(terminal: TerminalHandle, origin: Origin): Promise<RunEnd | null> {
  const exists = await stillExists(terminal);
  const loss = await detectLoss(terminal, origin, exists, () => reportedExit(terminal, origin));
  // If the program is not a shell, the status from a signal is its own exit code.
  if (loss?.exitCode && !origin.shell) return { exitCode: loss.exitCode, shellExited: true };
  if (loss || terminal.exited) return loss;

  const shell = foregroundShell(terminal);
  if (!shell || isBehindInput(terminal)) return null;
  const isAtPrompt = shell.state ? shell.state.phase === 'prompt' : await isListening(terminal);
  return isAtPrompt ? endAtPrompt(terminal, shell) : null;
}

/**
 * Waits for the last run to end. Without one, waits for the shell's current command or the terminal's
 * program.
 */
export function untilExit(): Condition {
  // Kept between polls, so that the end of a later run or program is not mistaken for this one's.
  let run: Run | undefined;
  let origin: Origin | undefined;
  return async (_, terminal) => {
    run ??= runsOf(terminal).find(({ nonce }) => nonce === lastInputOf(terminal)?.run);
    if (!origin || (!origin.shell && origin.terminalPid === terminal.pid)) origin = originNow(terminal);
    const end = await (run ? detectEnd(terminal, run) : detectCommandEnd(terminal, origin));
    return end ? { reason: 'exited', exitCode: end.exitCode, run, failure: end.failure } : undefined;
  };
}

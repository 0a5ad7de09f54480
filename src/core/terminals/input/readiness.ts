import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../../context.js';
import { updateTerminalRecord } from '../../store/terminal-records.js';
import { isProvenDead, ownIdentity } from '../../system/identity.js';
import { ageOf, hasExited, processes, processSource, UNKNOWN, variableOf } from '../../system/processes.js';
import { canSeeBlockedReaders, hasBlockedReader, ttyMode } from '../../system/tty.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell, namesOurHooks } from '../shell/names.js';
import { asHookedShell } from '../shell/quoting.js';
import { foregroundShell, hookObstacle, shellState } from '../shell/state.js';

/** How long a shell's rc files may take before we stop waiting for its prompt. */
export const STARTUP_TIMEOUT_MS = 15_000;
const STARTUP_COMMANDS_TIMEOUT_MS = 3000;
const ASSUMED_STARTUP_MS = 2000;

type StartingTerminal = Pick<TerminalHandle, 'pid' | 'folders'> & Partial<Pick<TerminalHandle, 'record'>>;

function zshGetsHooks(terminal: StartingTerminal, pid: number): boolean {
  if (!existsSync(join(terminal.folders.shell, 'started.zsh'))) return false;
  // Tells the zsh that we started from a nested one.
  const marker = variableOf(pid, 'LEASEMUX_ZDOTDIR');
  return marker === UNKNOWN ? pid === terminal.pid : marker !== undefined;
}

/** The foreground shell, or else the terminal's own shell, whose rc file may be running a foreground command. */
export function startingShell(terminal: StartingTerminal) {
  const foreground = foregroundShell(terminal);
  const pid = foreground?.pid ?? terminal.pid;
  const argv = processes.argv(pid);
  const name = interactiveShell(argv);
  if (!name) return null;
  const getsHooks =
    name === 'zsh' ? zshGetsHooks(terminal, pid) : namesOurHooks(argv) && !hookObstacle(terminal, pid);
  return { name, getsHooks, isInForeground: foreground !== null, state: shellState(terminal, pid) };
}

/**
 * A quick test for a bash at its prompt, which needs no stty: after our prompt hook, it waits in select only for
 * readline. False proves nothing.
 */
export function isInReadline(terminal: StartingTerminal & Pick<TerminalHandle, 'tty'>): boolean {
  const shell = startingShell(terminal);
  if (shell?.name !== 'bash' || shell.state?.phase !== 'prompt') return false;
  return processSource.sleep(terminal.pid, terminal.tty) === 'select';
}

/**
 * On macOS, nothing shows that a shell without a line editor is reading: dash, or a bash with editing turned off.
 * So it is taken to be once it has had time to start. That is enough to type ahead, but not to report a prompt.
 */
export function isAssumedToRead(terminal: StartingTerminal): boolean {
  const shell = !canSeeBlockedReaders && startingShell(terminal);
  if (!shell) return false;
  const mayBeAtPrompt =
    !asHookedShell(shell.name) || (shell.name === 'bash' && shell.state?.phase === 'prompt');
  return mayBeAtPrompt && ageOf(terminal.pid) > ASSUMED_STARTUP_MS;
}

/** Whether a process is reading from the terminal now, so that input would not be lost. */
export async function isListening(terminal: TerminalHandle): Promise<boolean> {
  if (hasBlockedReader(terminal.tty) || isInReadline(terminal)) return true;
  const mode = await ttyMode(terminal.tty);
  if (mode?.canonical !== false) return false;
  const shell = startingShell(terminal);
  if (!shell?.getsHooks || shell.state) return true;
  // An instant prompt makes the terminal raw while the rc file still runs. Unlike an interactive program that the
  // rc file has started, it leaves CR-to-LF translation on.
  return !shell.isInForeground && !mode.translatesEnter;
}

/** Whether a new terminal has come far enough for its first input. */
export const acceptsFirstInput = async (terminal: TerminalHandle) =>
  isAssumedToRead(terminal) || isListening(terminal);

/**
 * `open` does not wait for the first prompt, so the first writer does: a slow rc file can consume early
 * input.
 */
export async function awaitFirstPrompt(call: Call, terminal: TerminalHandle): Promise<void> {
  const { record } = terminal;
  if (!record?.awaitsPrompt) return;
  const timeoutMs = record.createdAt + STARTUP_TIMEOUT_MS - Date.now();
  if (timeoutMs <= 0) return;
  const isInUse = () => shellState(terminal, terminal.pid)?.phase === 'busy';
  const isDone = async () => hasExited(terminal.pid) || isInUse() || acceptsFirstInput(terminal);
  await pollFor(isDone, { timeoutMs, signal: call.signal });
  updateTerminalRecord(call.store, record.id, { awaitsPrompt: false });
}

/**
 * `open` does not wait for a layout's commands either, so the next caller does, for as long as a typical
 * shell needs.
 */
export async function awaitStartupCommands(call: Call, terminal: TerminalHandle): Promise<void> {
  const { typist, createdAt = 0, typistStartedAt = createdAt } = terminal.record ?? {};
  const timeoutMs = typistStartedAt + STARTUP_COMMANDS_TIMEOUT_MS - Date.now();
  if (!typist || timeoutMs <= 0 || typist === ownIdentity()) return;
  await pollFor(() => isProvenDead(typist), { timeoutMs, maxPauseMs: 20, signal: call.signal });
  await terminal.refresh();
}

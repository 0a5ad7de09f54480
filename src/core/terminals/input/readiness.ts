import type { Call } from '../../context.js';
import { updateTerminalRecord } from '../../store/terminal-records.js';
import { isProvenDead, ownIdentity } from '../../system/identity.js';
import { processes } from '../../system/processes.js';
import { hasBlockedReader, ttyMode } from '../../system/tty.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import { namesOurHooks } from '../shell/names.js';
import { foregroundShell, shellState } from '../shell/state.js';

/** How long a shell's rc files may take before we stop waiting for its prompt. */
export const STARTUP_TIMEOUT_MS = 15_000;
const STARTUP_COMMANDS_TIMEOUT_MS = 3000;

/** Whether a process is reading from the terminal now, so that input would not be lost. */
export async function isListening(terminal: TerminalHandle): Promise<boolean> {
  if (hasBlockedReader(terminal.tty)) return true;
  const shell = foregroundShell(terminal);
  const awaitsHooks = shell && !shell.state && namesOurHooks(shell.argv);
  return !awaitsHooks && (await ttyMode(terminal.tty))?.canonical === false;
}

/**
 * `open` does not wait for the first prompt, so the first writer does: a slow rc file can consume early
 * input.
 */
export async function awaitFirstPrompt(call: Call, terminal: TerminalHandle): Promise<void> {
  const { record } = terminal;
  if (!record?.awaitsPrompt) return;
  const timeoutMs = record.createdAt + STARTUP_TIMEOUT_MS - Date.now();
  if (timeoutMs <= 0) return;
  const hasEnded = () => processes.inspect(terminal.pid)?.zombie ?? true;
  const isInUse = () => shellState(terminal, terminal.pid)?.phase === 'busy';
  const isDone = async () => hasEnded() || isInUse() || isListening(terminal);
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

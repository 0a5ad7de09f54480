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

/** Whether something on the terminal reads input now, so that none would be lost. */
export async function isListening(terminal: TerminalHandle): Promise<boolean> {
  if (hasBlockedReader(terminal.tty)) return true;
  const shell = foregroundShell(terminal);
  const awaitsHooks = shell && !shell.state && namesOurHooks(shell.argv);
  return !awaitsHooks && (await ttyMode(terminal.tty))?.canonical === false;
}

/** `open` does not wait for its shell, so the first writer does: a slow rc file can eat early input. */
export async function awaitFirstPrompt(call: Call, terminal: TerminalHandle): Promise<void> {
  const { record } = terminal;
  if (!record?.awaitsPrompt) return;
  const timeoutMs = record.createdAt + STARTUP_TIMEOUT_MS - Date.now();
  if (timeoutMs <= 0) return;
  const hasEnded = () => processes.inspect(terminal.pid)?.zombie ?? true;
  const isInUse = () => shellState(terminal, terminal.pid)?.phase === 'busy';
  const isOver = async () => hasEnded() || isInUse() || isListening(terminal);
  await pollFor(isOver, { timeoutMs, signal: call.signal });
  updateTerminalRecord(call.store, record.id, { awaitsPrompt: false });
}

/** `open` does not wait for a layout's commands either, so whoever comes next does, for as long as ordinary shells need. */
export async function awaitStartupCommands(call: Call, terminal: TerminalHandle): Promise<void> {
  const { typist, createdAt = 0, typistStartedAt = createdAt } = terminal.record ?? {};
  const timeoutMs = typistStartedAt + STARTUP_COMMANDS_TIMEOUT_MS - Date.now();
  if (!typist || timeoutMs <= 0 || typist === ownIdentity()) return;
  await pollFor(() => isProvenDead(typist), { timeoutMs, maxPauseMs: 20, signal: call.signal });
  await terminal.refresh();
}

// Many full-screen programs treat an Enter that closely follows a paste as a line break in the pasted text.
import type { Call } from '../../context.js';
import type { Write } from '../../leases/gate.js';
import type { Input } from '../../leases/guarded.js';
import { bytesReadBy, type Foreground, foregroundOf } from '../../system/processes.js';
import { ttyMode } from '../../system/tty.js';
import { pause, pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from '../shell/names.js';

/** Codex and Gemini accept Enter only about 120 ms after a paste. */
export const AFTER_PASTE_MS = 150;
const READ_TIMEOUT_MS = 3000;

/**
 * The foreground program, if it is in raw mode and is not a shell. Only such a program is sensitive to input
 * timing.
 */
export async function rawModeProgram(terminal: TerminalHandle): Promise<Foreground | null> {
  const foreground = foregroundOf(terminal.pid);
  if (!foreground || interactiveShell(foreground.argv)) return null;
  return (await ttyMode(terminal.tty))?.canonical === false ? foreground : null;
}

/**
 * Pastes, waits for the program to read the text, then presses the keys. If the program has left the
 * foreground by then, presses nothing and returns false.
 */
export async function pasteThenPress(
  { signal }: Call,
  terminal: TerminalHandle,
  { pid }: Foreground,
  { text, keys, mark }: Input & { text: string },
  write: Write,
): Promise<boolean> {
  const screen = await terminal.capture();
  const readBefore = bytesReadBy(pid);
  const isInForeground = () => foregroundOf(terminal.pid)?.pid === pid;
  const hasRead = async () => {
    const read = readBefore === null ? 0 : (bytesReadBy(pid) ?? readBefore) - readBefore;
    // Some reads cannot be measured (a nested tmux reads through its server), so fall back to watching the
    // screen.
    return read > 0 ? read >= Buffer.byteLength(text) : (await terminal.capture()) !== screen;
  };

  await write({ text, mark });
  await pollFor(() => !isInForeground() || hasRead(), { timeoutMs: READ_TIMEOUT_MS, signal });
  await pause(AFTER_PASTE_MS);
  // Text that the program left unread must not be submitted to the shell.
  if (!isInForeground()) return false;
  await write({ keys });
  return true;
}

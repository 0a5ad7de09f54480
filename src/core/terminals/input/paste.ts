// Many full-screen programs take an Enter that closely follows a paste for a line break in it.
import type { Call } from '../../context.js';
import type { Input } from '../../leases/guarded.js';
import type { Write } from '../../leases/gate.js';
import { bytesReadBy, type Foreground, foregroundOf } from '../../system/processes.js';
import { ttyMode } from '../../system/tty.js';
import { pause, pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from '../shell/names.js';

/** Codex and Gemini count an Enter only some 120 ms after a paste. */
export const AFTER_PASTE_MS = 150;
const READ_TIMEOUT_MS = 3000;

/** The foreground program, if it reads key by key and is no shell. Only such a program can time its input. */
export async function rawModeProgram(terminal: TerminalHandle): Promise<Foreground | null> {
  const foreground = foregroundOf(terminal.pid);
  if (!foreground || interactiveShell(foreground.argv)) return null;
  return (await ttyMode(terminal.tty))?.canonical === false ? foreground : null;
}

/** Pastes, gives the program time, and presses the keys. False if it has gone by then: no key was pressed. */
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
    const read = bytesReadBy(pid) - readBefore;
    // Not every reader can be measured: a nested tmux reads through its server, for one.
    return read > 0 ? read >= Buffer.byteLength(text) : (await terminal.capture()) !== screen;
  };

  await write({ text, mark });
  await pollFor(() => !isInForeground() || hasRead(), { timeoutMs: READ_TIMEOUT_MS, signal });
  await pause(AFTER_PASTE_MS);
  // What it left unread must not be submitted to the shell behind it.
  if (!isInForeground()) return false;
  await write({ keys });
  return true;
}

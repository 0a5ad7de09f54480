// Typing from the TUI. It passes the gate like `send`, but otherwise behaves like an attached keyboard: it
// waits for nothing, answers dialogs, and leaves no record of what was typed.
import type { Call } from '../../context.js';
import { asWriter } from '../../leases/gate.js';
import { terminalGone } from '../../terminals/handle.js';
import { parseKeys } from '../../terminals/input/keys.js';
import { checkText } from '../../terminals/input/send.js';
import { captureScreens } from '../../tmux/capture.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { ownedByAnotherProcess } from '../../terminals/backends/foreign-pty.js';
import { type TargetRef, terminalToChange } from '../../workspaces/resolve.js';

export interface LiveScreen {
  /** Every row, with colours. */
  text: string;
  cursor: { row: number; column: number; visible: boolean };
}

/** One tmux command, with no lookup, because it is polled while the user waits for an echo. */
export async function screen(
  { tmux }: Call,
  { paneId, instance }: { paneId: string; instance: string },
): Promise<LiveScreen> {
  const captured = (await captureScreens(tmux, [paneId])).get(paneId);
  if (captured?.instance !== instance) throw terminalGone('The terminal');
  const { screen: text, x: column, y: row, cursorVisible: visible } = captured;
  return { text, cursor: { row, column, visible } };
}

export interface KeystrokesResult {
  outcome: 'typed';
  screen?: LiveScreen;
}

export async function keystrokes(
  call: Call,
  { text = '', keys: names = [], ...ref }: TargetRef & { text?: string; keys?: string[] },
): Promise<KeystrokesResult> {
  checkText(text);
  const keys = parseKeys(names.join(' '));
  const { terminal } = await terminalToChange(call, ref);
  if (!(terminal instanceof TmuxTerminal)) throw ownedByAnotherProcess(terminal.address);
  await asWriter(call, terminal, {}, (write) => write({ text, keys }));
  // The keys may have closed the terminal, and they were delivered all the same.
  const pane = { paneId: terminal.paneId, instance: terminal.snapshot.instance };
  return { outcome: 'typed', screen: await screen(call, pane).catch(() => undefined) };
}

// Any key may be part of a password.
keystrokes.isPrivate = () => Promise.resolve(true);
keystrokes.toStore = ({ outcome }: KeystrokesResult): KeystrokesResult => ({ outcome });

import { CANONICAL_LINE_BYTES, ttyMode } from '../../system/tty.js';
import type { TerminalHandle } from '../handle.js';
import { openRun } from '../run/runs.js';
import { foregroundShell, shellState } from '../shell/state.js';
import { CONTEXT_ROWS, encodeMark, lastInputOf, positionIn, positionInRedrawn } from './mark.js';

/** Creates the encoded mark for input that is about to be written. */
export async function createMark(
  terminal: TerminalHandle,
  text: string,
  keys: readonly string[],
  { run, redraws }: { run?: string; redraws?: boolean } = {},
): Promise<string> {
  const shell = foregroundShell(terminal);
  const state = shell ? shell.state : shellState(terminal, terminal.pid);
  const isAtPrompt = shell?.state?.phase === 'prompt';
  const [view, mode] = await Promise.all([
    terminal.view(CONTEXT_ROWS),
    text && !isAtPrompt ? ttyMode(terminal.tty) : null,
  ]);
  const isPassword = mode?.canonical === true && !mode.echo;
  const lastLine = text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
  const earlier = lastLine === text ? (lastInputOf(terminal)?.unfinished ?? 0) : 0;
  return encodeMark({
    time: Date.now(),
    ...(redraws ? positionInRedrawn : positionIn)(view, isPassword ? '' : text),
    submits: keys.includes('Enter'),
    unfinished: keys.length > 0 ? 0 : Math.min(earlier + Buffer.byteLength(lastLine), CANONICAL_LINE_BYTES),
    prompts: state?.prompts,
    startsRun: run !== undefined,
    run: run ?? (isAtPrompt ? undefined : openRun(terminal)?.nonce),
  });
}

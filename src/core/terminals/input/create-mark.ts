import { isAgent } from '../../leases/lease-state.js';
import { CANONICAL_LINE_BYTES, ttyMode } from '../../system/tty.js';
import type { ScreenView } from '../../tmux/capture.js';
import type { TerminalHandle } from '../handle.js';
import { openRun } from '../run/runs.js';
import { foregroundShell, shellState } from '../shell/state.js';
import { agentOfCommand, isPasswordMode } from './agent-command.js';
import { CONTEXT_ROWS, encodeMark, lastInputOf, positionIn, positionInRedrawn } from './mark.js';

interface MarkOptions {
  run?: string;
  redraws?: boolean;
  actor?: string;
  /** A current view with `CONTEXT_ROWS` of scrollback, if the caller has one. */
  seen?: ScreenView;
}

/** Creates the encoded mark for input that is about to be written. */
export async function createMark(
  terminal: TerminalHandle,
  text: string,
  keys: readonly string[],
  { run, redraws, actor, seen }: MarkOptions = {},
): Promise<string> {
  const shell = foregroundShell(terminal);
  const state = shell ? shell.state : shellState(terminal, terminal.pid);
  const isAtPrompt = shell?.state?.phase === 'prompt';
  const [view, mode] = await Promise.all([
    seen ?? terminal.view(CONTEXT_ROWS),
    text && !isAtPrompt ? ttyMode(terminal.tty) : null,
  ]);
  const sender = actor !== undefined && isAgent(actor) ? actor : undefined;
  const answered = actor !== undefined && !sender ? agentOfCommand(terminal) : undefined;
  const isPrivate = answered !== undefined || isPasswordMode(mode);
  // What is before the cursor may be the first part of the user's answer.
  const from = answered ? { ...view, cursor: { ...view.cursor, column: 0 } } : view;
  const lastLine = text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
  const earlier = lastLine === text ? (lastInputOf(terminal)?.unfinished ?? 0) : 0;
  const unfinished = Math.min(earlier + Buffer.byteLength(lastLine), isPrivate ? 1 : CANONICAL_LINE_BYTES);
  return encodeMark({
    time: Date.now(),
    ...(redraws ? positionInRedrawn : positionIn)(from, isPrivate ? '' : text),
    submits: keys.includes('Enter'),
    unfinished: keys.length > 0 ? 0 : unfinished,
    prompts: state?.prompts,
    agent: sender ?? answered,
    startsRun: run !== undefined,
    run: run ?? (isAtPrompt ? undefined : openRun(terminal)?.nonce),
  });
}

import { agentPrograms, rulesFor } from '../../agents/catalogue.js';
import type { Frame } from '../../agents/frame.js';
import { agentIn } from '../../agents/recognise.js';
import type { AgentRules } from '../../agents/rules.js';
import type { Context } from '../../context.js';
import { foregroundOf } from '../../system/processes.js';
import { captureScreens } from '../../tmux/capture.js';
import { headlessProcesses } from '../backends/pty-processes.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from '../shell/names.js';
import { TmuxTerminal } from '../backends/tmux.js';

export interface RunningAgent {
  name: string;
  pid: number;
  rules: AgentRules;
}

/** Judged by the foreground process, never by what the screen says. */
export async function runningAgent(
  context: Context,
  terminal: TerminalHandle,
  foreground = foregroundOf(terminal.pid),
): Promise<RunningAgent | null> {
  if (terminal.exited || !foreground || interactiveShell(foreground.argv)) return null;
  const name = agentIn(foreground, await agentPrograms(context));
  return name === null ? null : { name, pid: foreground.pid, rules: await rulesFor(context, name) };
}

/** The screens of many terminals, for the price of one call to tmux. One that has gone is left out. */
export async function framesOf(
  { tmux }: Context,
  terminals: readonly TerminalHandle[],
): Promise<Map<TerminalHandle, Frame>> {
  const screens = await captureScreens(
    tmux,
    terminals.flatMap(({ paneId }) => paneId ?? []),
  );
  const frames = new Map<TerminalHandle, Frame>();
  for (const terminal of terminals) {
    const seen = screens.get(terminal.paneId ?? '');
    if (seen && terminal instanceof TmuxTerminal && seen.instance === terminal.seen.instance) {
      frames.set(terminal, {
        screen: seen.screen,
        title: terminal.pane.title,
        cursor: { x: seen.x, y: seen.y, visible: seen.cursorVisible },
      });
    } else if (headlessProcesses({ tmux }).has(terminal.id)) {
      const { rows, cursor, screenTop } = await terminal.view();
      frames.set(terminal, {
        screen: rows.join('\n'),
        title: '',
        cursor: { x: cursor.column, y: cursor.row - screenTop, visible: true },
      });
    }
  }
  return frames;
}

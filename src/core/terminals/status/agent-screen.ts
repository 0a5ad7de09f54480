import { agentNamed, agentPrograms } from '../../agents/catalogue.js';
import type { Frame } from '../../agents/frame.js';
import { agentProcessIn } from '../../agents/recognise.js';
import type { AgentRules } from '../../agents/rules.js';
import type { Context } from '../../context.js';
import { ageOf, foregroundOf } from '../../system/processes.js';
import { captureScreens } from '../../tmux/capture.js';
import { headlessProcesses } from '../backends/pty-processes.js';
import { TmuxTerminal } from '../backends/tmux.js';
import type { TerminalHandle } from '../handle.js';
import { interactiveShell } from '../shell/names.js';

export interface RunningAgent {
  name: string;
  pid: number;
  rules: AgentRules;
  /** Its arguments while it is new enough for `startup_arg` rules, and otherwise none. */
  startupArgs: string[];
}

const STARTUP_RULES_MS = 120_000;

/** Identifies the agent by the foreground process, never by the screen's content. */
export async function runningAgent(
  context: Context,
  terminal: TerminalHandle,
  foreground = foregroundOf(terminal.pid),
): Promise<RunningAgent | null> {
  if (terminal.exited || !foreground || interactiveShell(foreground.argv)) return null;
  const found = agentProcessIn(foreground, await agentPrograms(context));
  if (!found) return null;
  const rules = await agentNamed(context, found.name);
  const isNew = rules.status?.some((rule) => rule.startup_arg) && ageOf(found.pid) < STARTUP_RULES_MS;
  return { name: found.name, pid: foreground.pid, rules, startupArgs: isNew ? found.argv : [] };
}

/** Captures many screens in one tmux call. Terminals that have closed are omitted. */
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
    const captured = screens.get(terminal.paneId ?? '');
    if (captured && terminal instanceof TmuxTerminal && captured.instance === terminal.snapshot.instance) {
      frames.set(terminal, {
        screen: captured.screen,
        title: terminal.pane.title,
        cursor: { x: captured.x, y: captured.y, visible: captured.cursorVisible },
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

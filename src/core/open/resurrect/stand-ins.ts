// tmux-resurrect restores an agent or a sandboxed terminal as a plain shell. That shell is the terminal's placeholder
// until the user exits it. It has another name, so that it gets no input that is meant for the terminal.
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';

/** Shortened so that the result is still a valid terminal name. */
export const standInName = (name: string) => `${name.slice(0, 54)}-shell`;

export function isStandIn(terminal: TerminalHandle): terminal is TmuxTerminal {
  const saved = terminal.record?.standsFor;
  return saved !== undefined && terminal instanceof TmuxTerminal && terminal.pane.name !== saved.name;
}

export const isLiveStandIn = (terminal: TerminalHandle) => isStandIn(terminal) && !terminal.exited;

export function standInWarnings({ name, terminals }: WorkspaceHandle): string[] {
  return terminals.filter(isLiveStandIn).flatMap(({ address, record }) => {
    const saved = record?.standsFor;
    if (!saved || terminals.some((terminal) => terminal.name === saved.name)) return [];
    const shell = saved.record?.profile ? 'a plain shell without its profile' : 'a plain shell';
    return `${name}:${saved.name} was not started, because tmux-resurrect restored its pane as ${shell}, ${address}. To start it, exit that shell, then run: lmx restore`;
  });
}

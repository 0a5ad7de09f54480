import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { updateTerminalRecord } from '../../store/terminal-records.js';
import { without } from '../../system/environment.js';
import { helperArgv } from '../../system/helpers.js';
import { identify } from '../../system/identity.js';
import { startDetached } from '../../system/background.js';
import { foldersOf } from '../../terminals/folders.js';
import { endTyping } from '../../terminals/input/startup-progress.js';
import type { PaneCommands, StartupCommands } from '../../terminals/input/startup-commands.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';
import type { LayoutBuilder } from './build.js';

/** What is left to type in one pane: its commands from the position `from` on. */
export interface PaneTyping {
  record: string;
  name?: string;
  commands: readonly DeclaredCommand[];
  from: number;
}

function startTypist(call: Call, workspace: WorkspaceHandle, jobs: PaneCommands[]): number | undefined {
  const order: StartupCommands = {
    socket: call.tmux.socket.path,
    instance: workspace.instance ?? undefined,
    agent: isAgent(call.actor) ? call.actor : undefined,
    jobs,
  };
  // tmux's environment lacks the markers and the pane that would make the person's typist count as an agent.
  const env = without(call.tmux.env, (name) => name.startsWith('NODE_'));
  return startDetached(helperArgv('startup-commands'), env, JSON.stringify(order));
}

/**
 * Ends a build: has a process of its own type the panes' commands, and returns the warnings. An rc file may ask a
 * question, which the person can answer only after `open` has returned. `earlier` are the panes of an interrupted build.
 */
export function sendStartupCommands(
  call: Call,
  workspace: WorkspaceHandle,
  build: LayoutBuilder,
  earlier: readonly PaneTyping[] = [],
): string[] {
  const warnings: string[] = [];
  const panes = [
    ...earlier,
    ...[...build.specs].map(([{ name, commands }, { record }]) => ({ record, name, commands, from: 0 })),
  ];
  const jobs = panes.flatMap(({ record, name, commands, from }): PaneCommands[] => {
    if (commands.length === 0) return [];
    const terminal = workspace.terminals.find((one) => one.record?.id === record);
    const process = terminal && !terminal.exited && identify(terminal.pid);
    if (!terminal?.paneId || !process) {
      warnings.push(`${terminal?.address ?? name ?? 'A pane'} exited before its commands were typed.`);
      endTyping(foldersOf(call, record));
      return [];
    }
    const { address, paneId, pid, tty, folders } = terminal;
    return [{ address, paneId, pid, process, tty, folders, commands, from }];
  });

  const pid = jobs.length > 0 ? startTypist(call, workspace, jobs) : undefined;
  if (jobs.length > 0 && pid === undefined)
    warnings.push('No process could be started to type the commands.');
  const typist = (pid !== undefined && identify(pid)) || undefined;
  call.store.transaction(() => {
    for (const { record, commands } of panes)
      updateTerminalRecord(call.store, record, {
        unfinished: null,
        ...(commands.length > 0 && { typist, typistStartedAt: Date.now() }),
      });
    build.onBuilt?.();
  });
  return warnings;
}

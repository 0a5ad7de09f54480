import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { updateTerminalRecord } from '../../store/terminal-records.js';
import { startDetached } from '../../system/background.js';
import { without } from '../../system/environment.js';
import { helperArgv } from '../../system/helpers.js';
import { identify } from '../../system/identity.js';
import { foldersOf } from '../../terminals/folders.js';
import type { PaneCommands, StartupCommands } from '../../terminals/input/startup-commands.js';
import { endTyping } from '../../terminals/input/startup-progress.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';
import type { LayoutBuilder } from './build.js';
import { typeFirstCommands } from './first-commands.js';

/** The commands that remain to be typed in one pane: those from the index `from` on. */
export interface RemainingCommands {
  record: string;
  name?: string;
  commands: readonly DeclaredCommand[];
  from: number;
}

function startHelper(call: Call, workspace: WorkspaceHandle, jobs: PaneCommands[]): number | undefined {
  const request: StartupCommands = {
    socket: call.tmux.socket.path,
    instance: workspace.instance ?? undefined,
    agent: isAgent(call.actor) ? call.actor : undefined,
    jobs,
  };
  // `tmux.env` has no agent markers or pane id, which would make the user's helper be detected as an agent.
  const env = without(call.tmux.env, (name) => name.startsWith('NODE_'));
  return startDetached(helperArgv('startup-commands'), env, JSON.stringify(request));
}

/**
 * Ends a build: types the panes' startup commands, and returns warnings. A background helper types those that must
 * wait, because an rc file may ask a question, which the user can only answer after `open` returns. `resumed`
 * lists the panes of an interrupted build.
 */
export async function sendStartupCommands(
  call: Call,
  workspace: WorkspaceHandle,
  builder: LayoutBuilder,
  resumed: readonly RemainingCommands[] = [],
): Promise<string[]> {
  const warnings: string[] = [];
  const panes = [
    ...resumed,
    ...[...builder.specs].map(([{ name, commands }, { record }]) => ({ record, name, commands, from: 0 })),
  ];
  const declared = panes.flatMap(({ record, name, commands, from }): PaneCommands[] => {
    if (commands.length === 0) return [];
    const terminal = workspace.terminals.find((one) => one.record?.id === record);
    const process = terminal && !terminal.exited && identify(terminal.pid);
    if (!terminal?.paneId || !process) {
      warnings.push(`${terminal?.address ?? (name || 'A pane')} exited before its commands were typed.`);
      endTyping(foldersOf(call, record));
      return [];
    }
    const { address, paneId, pid, tty, folders } = terminal;
    return [{ address, paneId, pid, process, tty, folders, commands, from }];
  });

  // An agent's commands may need approval, and a restore should not wait for each workspace's shells.
  const typesFirst = resumed.length === 0 && !builder.onBuilt && !isAgent(call.actor) && declared.length > 0;
  const jobs = typesFirst ? await typeFirstCommands(call, workspace, declared) : declared;
  const pid = jobs.length > 0 ? startHelper(call, workspace, jobs) : undefined;
  if (jobs.length > 0 && pid === undefined)
    warnings.push('Could not start the process that types the startup commands.');
  const typist = (pid !== undefined && identify(pid)) || undefined;
  const waiting = new Set(jobs.map(({ folders }) => folders.root));
  call.store.transaction(() => {
    for (const { record } of panes)
      updateTerminalRecord(call.store, record, {
        unfinished: null,
        ...(waiting.has(foldersOf(call, record).root) && { typist, typistStartedAt: Date.now() }),
      });
    builder.onBuilt?.();
  });
  return warnings;
}

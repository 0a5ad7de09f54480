// Restores a workspace into the copy of its session that tmux-resurrect made. No process in the copy is ended.
import type { Call } from '../../context.js';
import { shellWord } from '../../format/text.js';
import { isShell, recordFieldsFor } from '../../launch/program.js';
import type { SavedWorkspace } from '../../store/saved-workspaces.js';
import { addTerminalRecord } from '../../store/terminal-records.js';
import { recordOpened, type WorkspaceRecord } from '../../store/workspace-records.js';
import { randomHex } from '../../system/digest.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { foldersOf } from '../../terminals/folders.js';
import { terminalGone } from '../../terminals/handle.js';
import { beginTyping } from '../../terminals/input/startup-progress.js';
import { interactiveShell } from '../../terminals/shell/names.js';
import { setSessionVariables } from '../../tmux/environment.js';
import { PinnedTmux } from '../../tmux/pinned.js';
import { adoptPane, adoptSession, type PluginState } from '../../tmux/resurrect.js';
import type { Pane } from '../../tmux/snapshot.js';
import { makePanes, setSessionOptions, setWindowOptions } from '../../tmux/windows.js';
import { loadInventory, type WorkspaceHandle } from '../../workspaces/inventory.js';
import { savingHooksFor } from '../../workspaces/hooks.js';
import { LayoutBuilder } from '../layout/build.js';
import type { LayoutPane, SessionPlan } from '../layout/plan.js';
import { addMissingPanes } from '../layout/repair.js';
import { creationFailed } from '../layout/roll-back.js';
import { sendStartupCommands } from '../layout/startup-commands.js';
import { type Candidate, isCopyOf, listedAs, matchPanes } from './match.js';
import { readSaveFile } from './save-file.js';
import { standInName } from './stand-ins.js';

interface Copy extends Candidate {
  name: string;
  instance: string;
  sessionId: string;
  panes: Pane[];
  /** Nobody has attached to it, and we know what the plugin starts in it. */
  isUnused: boolean;
}

function findCopy(
  call: Call,
  workspaces: readonly WorkspaceHandle[],
  server: PluginState,
  record: WorkspaceRecord,
  saved: SavedWorkspace,
): Copy | undefined {
  const file = server.restoreScript ? readSaveFile(server, call.env) : [];
  const candidates = workspaces.flatMap(({ name, managed, instance, sessionId, terminals }): Copy[] => {
    const session = server.sessions.find(({ id }) => id === sessionId);
    const isNamedAsOurs = name === record.name || name === saved.sessionName;
    if (!session || managed || !isNamedAsOurs || !instance || instance === saved.instance) return [];
    const panes = terminals.flatMap((terminal) => (terminal instanceof TmuxTerminal ? terminal.pane : []));
    const listed = file?.filter(({ sessionName }) => sessionName === name) ?? [];
    const isUnused = !session.wasAttached && file !== undefined;
    return [{ name, instance, sessionId: session.id, path: session.path, panes, listed, isUnused }];
  });
  return candidates.find((candidate) => isCopyOf(saved.windows, record.root, candidate));
}

/** Whether the pane is a shell in which nothing has been typed, by the user or by the plugin. */
function isUntouched(pane: Pane, copy: Copy): boolean {
  const isIdleShell = !pane.dead && !pane.lastInput && interactiveShell([pane.command]) !== null;
  return copy.isUnused && isIdleShell && !listedAs(pane, copy)?.restartsProgram;
}

/** Whether the pane's declared commands would run in the copy as they do in a pane of our own. */
const startsAsPlanned = ({ cwd, program, inherited }: LayoutPane, pane: Pane) =>
  cwd === pane.cwd && program.argv.length === 0 && Object.keys({ ...inherited, ...program.env }).length === 0;

/** Writes the record of a copied pane. It describes a plain shell, whatever the saved terminal was. */
function recordCopy(call: Call, planned: LayoutPane, canType: boolean) {
  const id = randomHex(32);
  const folders = foldersOf(call, id);
  const standsFor = planned.record?.standsFor;
  const fields = standsFor ? { standsFor } : { ...recordFieldsFor(planned.program), ...planned.record };
  // Keeps the saved shell state for the next restore.
  planned.setUp?.(folders);
  addTerminalRecord(call.store, {
    owner: call.actor,
    shell: { argv: [], env: {} },
    ...fields,
    id,
    createdAt: Date.now(),
    awaitsPrompt: true,
    unfinished: { by: 'repair', position: planned.position },
  });
  const commands = canType ? planned.commands : [];
  if (commands.length > 0) beginTyping(folders);
  const name = standsFor ? standInName(planned.name) : planned.name;
  return { record: id, name, remainOnExit: standsFor !== undefined, commands, from: 0 };
}

/** The plan without the commands of the panes for which `canRun` is false. */
const withCommandsOnlyIn = (plan: SessionPlan, canRun: (pane: LayoutPane) => boolean): SessionPlan => ({
  ...plan,
  windows: plan.windows.map((window) => ({
    ...window,
    panes: window.panes.map((pane) => (canRun(pane) ? pane : { ...pane, commands: [] })),
  })),
});

/** Returns undefined, and changes nothing, unless the server has a copy of the saved workspace. */
export async function adoptCopy(
  call: Call,
  server: PluginState,
  plan: SessionPlan,
  saved: SavedWorkspace,
): Promise<{ workspace: WorkspaceHandle; warnings: string[] } | undefined> {
  const { records, workspaces } = await loadInventory(call, { workspaceKey: '' });
  const record = records.find(({ key }) => key === saved.key);
  const copy = record && findCopy(call, workspaces, server, record, saved);
  if (!copy) return undefined;
  const { name, instance, sessionId } = copy;
  const matches = matchPanes(saved.windows, copy.panes);
  const pairs = plan.windows.flatMap((window, windowPosition) =>
    window.panes.flatMap((planned, position) => {
      const pane = matches[windowPosition]?.[position];
      if (!pane) return [];
      const canType = isUntouched(pane, copy) && startsAsPlanned(planned, pane);
      return { window, planned, pane, canType, terminal: recordCopy(call, planned, canType) };
    }),
  );

  const tmux = new PinnedTmux(call.tmux, instance);
  // The session comes last. Until then, a retry starts over, and afterwards it finishes an interrupted restore.
  const { error } = await makePanes(tmux, [
    ...pairs.map(({ pane, terminal }) => adoptPane(pane.id, terminal)),
    adoptSession(sessionId, record),
  ]);
  if (error) throw creationFailed(record.root, error);
  recordOpened(call.store, record);

  // A pane that we could not identify may be running the commands of one that seems to be missing.
  const mayRunInNewPanes = copy.panes.every(
    (pane) => matches.flat().includes(pane) || isUntouched(pane, copy),
  );
  const canRun = (pane: LayoutPane) =>
    pairs.find(({ planned }) => planned === pane)?.canType ?? mayRunInNewPanes;
  const notRun = [
    ...plan.windows
      .flatMap(({ panes }) => panes)
      .filter((pane) => !canRun(pane) && pane.commands.some(({ enter }) => enter)),
    ...pairs
      .map(({ planned }) => planned)
      .filter(({ record, program }) => !record?.standsFor && !isShell(program)),
  ];

  const builder = new LayoutBuilder(call, 'repair');
  builder.pinTo(instance);
  builder.onBuilt = plan.onBuilt;
  const load = async () => {
    const workspace = await builder.loadWorkspace(sessionId);
    if (!workspace) throw terminalGone(name);
    return workspace;
  };
  const warnings = [
    ...(await builder.tryCommands([
      ...setSessionOptions(sessionId, plan.options ?? {}),
      ...pairs.flatMap(({ window, pane }) => setWindowOptions(pane.windowId, window.options)),
      ...savingHooksFor(call),
    ])),
    ...(await setSessionVariables(tmux, sessionId, plan.variables ?? {})),
    ...(await addMissingPanes(builder, await load(), sessionId, withCommandsOnlyIn(plan, canRun))),
  ];
  const workspace = await load();
  const adopted = pairs.map(({ terminal }) => terminal);
  const addresses = workspace.terminals
    .filter(({ record }) => notRun.some(({ position }) => position === record?.unfinished?.position))
    .map(({ address }) => address);
  return {
    workspace,
    warnings: [
      ...warnings,
      ...addresses.map(commandsSkipped),
      ...(await sendStartupCommands(call, workspace, builder, adopted)),
    ],
  };
}

const commandsSkipped = (address: string) =>
  `The declared commands of ${address} were not run, because tmux-resurrect restored its session first. If they are not running, run lmx kill ${shellWord(address)}, then lmx open --repair.`;

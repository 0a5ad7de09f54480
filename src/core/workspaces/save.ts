import type { Call } from '../context.js';
import { withLock } from '../store/queues.js';
import {
  removeSavedWorkspace,
  type SavedPane,
  type SavedWindow,
  savedWorkspaces,
  saveWorkspace,
} from '../store/saved-workspaces.js';
import type { SavedAgent } from '../store/terminal-records.js';
import { recordClosed } from '../store/workspace-records.js';
import { UNKNOWN, unknownIfUnavailable } from '../system/processes.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { interactiveShell } from '../terminals/shell/names.js';
import { splitFloating } from '../tmux/layouts.js';
import { savingHooksFor } from './hooks.js';
import { type WorkspaceHandle, loadInventory } from './inventory.js';

/** Exited terminals and agents' MCP shells are not restored. */
const isRestorable = ({ exited, record }: TmuxTerminal) =>
  record?.standsFor !== undefined || (!exited && record?.session === undefined);

type SavedAgents = ReadonlyMap<string, SavedAgent>;

/** The agents that were started by typing in a shell, by terminal id. */
async function typedAgentsIn(call: Call, { terminals }: WorkspaceHandle): Promise<SavedAgents> {
  const agents = new Map<string, SavedAgent>();
  for (const terminal of terminals) {
    if (terminal.exited || terminal.record?.codingAgent || interactiveShell([terminal.command])) continue;
    const { savedAgentOf } = await import('./saved-agents.js');
    const agent = await savedAgentOf(call, terminal).catch(unknownIfUnavailable);
    if (agent && agent !== UNKNOWN) agents.set(terminal.id, agent);
  }
  return agents;
}

function savedPanes(terminals: TmuxTerminal[], agents: SavedAgents): SavedPane[] {
  return terminals.filter(isRestorable).map(({ id, pane, cwd, record }) => ({
    name: pane.name,
    cwd,
    record,
    terminalId: id,
    agent: agents.get(id),
    ...record?.standsFor,
    focus: pane.active,
  }));
}

function windowsOf(workspace: WorkspaceHandle, agents: SavedAgents): SavedWindow[] {
  const terminals = workspace.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  const activePanes = terminals.map(({ pane }) => pane).filter(({ active }) => active);
  const windows: SavedWindow[] = [];
  const floatingPanes: SavedPane[] = [];
  for (const { windowIndex: index, windowName, inActiveWindow, layout, namedByProgram } of activePanes) {
    const { tiled, floating } = splitFloating(layout);
    const all = terminals.filter(({ pane }) => pane.windowIndex === index);
    floatingPanes.push(
      ...savedPanes(
        all.filter(({ paneId }) => floating.includes(paneId)),
        agents,
      ),
    );
    const panes = savedPanes(
      all.filter(({ paneId }) => !floating.includes(paneId)),
      agents,
    );
    if (panes.length === 0) continue;
    // A layout string is valid only for its original number of panes.
    const validLayout = panes.length === tiled.match(/\d+x\d+,\d+,\d+,\d+/g)?.length ? tiled : 'tiled';
    const name = namedByProgram ? null : windowName;
    windows.push({ name, index, layout: validLayout, focus: inActiveWindow, panes });
  }
  // tmux cannot apply a layout that has floating panes, so each is restored as a window after the others.
  const nextIndex = Math.max(...activePanes.map(({ windowIndex }) => windowIndex)) + 1;
  return windows.concat(
    floatingPanes.map((pane, position) => ({
      name: pane.name || null,
      index: nextIndex + position,
      layout: 'tiled',
      focus: false,
      panes: [pane],
    })),
  );
}

export function saveWindows(
  { store }: Call,
  workspace: WorkspaceHandle,
  agents: SavedAgents = new Map(),
): void {
  saveWorkspace(store, {
    key: workspace.key ?? '',
    instance: workspace.instance ?? '',
    sessionName: workspace.name,
    restoring: false,
    windows: windowsOf(workspace, agents),
  });
}

export function markClosed({ store }: Call, key: string): void {
  store.transaction(() => {
    removeSavedWorkspace(store, key);
    recordClosed(store, key);
  });
}

export interface SaveOptions {
  /** Mark workspaces as closed if their sessions were closed on purpose. */
  marksClosed?: boolean;
  /** The tmux server instance whose last session has just closed, without an explicit shutdown. */
  lastClosedIn?: string;
  /** Save even if that overwrites the state of an interrupted restore. */
  overwritesRestore?: boolean;
  /** Look only at the workspace with this key. */
  onlyKey?: string;
}

/**
 * Saves the running workspaces. If the server is down or has restarted, the saved state is left unchanged.
 */
export function saveAll(
  call: Call,
  { lastClosedIn, marksClosed, overwritesRestore, onlyKey }: SaveOptions = {},
): Promise<WorkspaceHandle[]> {
  return withLock(call, `save ${call.store.server}`, async () => {
    // Read before the inventory. Otherwise a workspace opened in between would appear to have closed.
    const wereSaved = new Set(savedWorkspaces(call.store, onlyKey).map(({ key }) => key));
    const { workspaces, snapshot } = await loadInventory(call, { claim: false, workspaceKey: onlyKey });
    const earlier = savedWorkspaces(call.store, onlyKey);
    const running = workspaces.filter(({ key, sessionId }) => key !== null && sessionId !== null);

    for (const workspace of running) {
      const isBeingRestored = earlier.some(({ key, restoring }) => key === workspace.key && restoring);
      if (overwritesRestore || !isBeingRestored)
        saveWindows(call, workspace, await typedAgentsIn(call, workspace));
    }

    const missingFrom = (instance?: string) =>
      earlier.filter(
        (saved) =>
          wereSaved.has(saved.key) &&
          saved.instance === instance &&
          !saved.restoring &&
          !running.some(({ key }) => key === saved.key),
      );
    // If the server outlives a session, the session was closed on purpose. If several sessions ended with
    // their server, it was a shutdown.
    const closedLast = missingFrom(lastClosedIn);
    const closed = [
      ...(marksClosed && snapshot.instance ? missingFrom(snapshot.instance) : []),
      ...(closedLast.length === 1 ? closedLast : []),
    ];
    // The saved state is kept, in case this was a slow shutdown.
    for (const { key } of closed) recordClosed(call.store, key);
    return running;
  });
}

/** Saves now, and installs tmux hooks that save after each later change. */
export async function saveAndInstallHooks(call: Call, options?: SaveOptions): Promise<WorkspaceHandle[]> {
  await installSaveHooks(call);
  return saveAll(call, options);
}

/** Called repeatedly, because reloading a tmux config that sets one of these hooks removes ours. */
export async function installSaveHooks(call: Call): Promise<void> {
  await call.tmux.request(savingHooksFor(call), { repeatable: true });
}

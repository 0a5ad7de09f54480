import type { Context } from '../context.js';
import { isFailure } from '../errors.js';
import { applyExpiry } from '../leases/changes.js';
import { type TerminalRecord, terminalRecords } from '../store/terminal-records.js';
import { type WorkspaceRecord, workspaceRecords } from '../store/workspace-records.js';
import { isDirectory } from '../system/files.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { syncBorder } from '../tmux/guarded-commands.js';
import { type Pane, type Snapshot, type SnapshotOptions, takeSnapshot } from '../tmux/snapshot.js';
import { decodeRoot } from '../tmux/spawn.js';
import type { Workspace } from '../types.js';
import { headlessTerminal, liveHeadlessRecords } from './headless-inventory.js';
import { repairHooks } from './hooks.js';
import { workspaceName } from './target.js';

/** A workspace, with handles on its terminals. */
export interface WorkspaceHandle extends Omit<Workspace, 'terminals' | 'git'> {
  /** The name in the store. It still resolves after the user renames the tmux session. */
  recordedName: string | null;
  terminals: TerminalHandle[];
}

export interface Inventory {
  snapshot: Snapshot;
  records: WorkspaceRecord[];
  workspaces: WorkspaceHandle[];
}

/** The workspace with this key, if it has a tmux session. */
export const workspaceWithSession = ({ workspaces }: Inventory, key: string) =>
  workspaces.find((workspace) => workspace.key === key && workspace.sessionId);

function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

function terminalsOf(
  context: Context,
  { instance, clients }: Snapshot,
  workspace: string,
  listed: Pane[],
  terminalRecordsById: Map<string, TerminalRecord>,
) {
  // tmux lists a pane twice if its window is linked twice into the session.
  const panes = [...groupBy(listed, ({ id }) => id).values()].map(
    (links) => links.find(({ inActiveWindow }) => inActiveWindow) ?? links[0],
  );
  const byName = groupBy(panes, ({ name }) => name);
  return panes.map((pane) => {
    // Moving panes between sessions can leave two with the same name.
    const isNamed = pane.name !== '' && byName.get(pane.name)?.length === 1;
    const address = `${workspace}:${isNamed ? pane.name : pane.id}`;
    return new TmuxTerminal(
      context,
      address,
      { instance, pane, clients },
      terminalRecordsById.get(pane.record),
    );
  });
}

function runningWorkspaces(
  context: Context,
  snapshot: Snapshot,
  records: WorkspaceRecord[],
  terminalRecordsById: Map<string, TerminalRecord>,
): WorkspaceHandle[] {
  const sessions = [...groupBy(snapshot.panes, ({ sessionId }) => sessionId).values()];
  const sessionNames = sessions.map(([{ sessionName }]) => sessionName);
  return sessions.map((panes) => {
    const [{ sessionId, sessionName, workspaceKey, workspaceRoot }] = panes;
    const managed = /^[0-9a-f]{32}$/.test(workspaceKey);
    const record = records.find(({ key }) => key === workspaceKey);
    const name = workspaceName(sessionName, sessionId, sessionNames);
    return {
      name,
      key: managed ? workspaceKey : null,
      root: managed ? (record?.root ?? decodeRoot(workspaceRoot)) : null,
      managed,
      running: true,
      instance: snapshot.instance || null,
      sessionId,
      recordedName: record?.name ?? (name === sessionName ? null : sessionName),
      terminals: terminalsOf(context, snapshot, name, panes, terminalRecordsById),
    };
  });
}

export function stoppedWorkspace({
  name,
  key,
  root,
}: Pick<WorkspaceRecord, 'name' | 'key' | 'root'>): WorkspaceHandle {
  return {
    name,
    key,
    root,
    managed: true,
    running: false,
    instance: null,
    sessionId: null,
    recordedName: name,
    terminals: [],
  };
}

/** Adds each headless terminal to its workspace, and adds that workspace if tmux has no session for it. */
function withHeadless(
  context: Context,
  running: WorkspaceHandle[],
  records: Iterable<TerminalRecord>,
): WorkspaceHandle[] {
  const workspaces = [...running];
  for (const record of liveHeadlessRecords(context, records)) {
    const saved = record.headless.workspace;
    let workspace = workspaces.find(({ key }) => key === saved.key);
    if (!workspace) {
      workspace = { ...stoppedWorkspace(saved), running: true };
      workspaces.push(workspace);
    }
    workspace.terminals.push(headlessTerminal(context, record, workspace.name));
  }
  return workspaces;
}

/**
 * No watcher may be running, so every lookup also repairs hooks, updates borders, journals pending events and expires
 * leases.
 */
async function reconcile(context: Context, snapshot: Snapshot, workspaces: WorkspaceHandle[]): Promise<void> {
  await repairHooks(context, snapshot);
  const panes = workspaces
    .flatMap(({ terminals }) => terminals)
    .filter((terminal) => terminal instanceof TmuxTerminal);
  for (const window of groupBy(panes, ({ pane }) => pane.windowId).values()) {
    const hasLease = window.some(({ pane }) => pane.holder && pane.state !== 'reserved');
    if (hasLease !== window[0].pane.borderShown) await syncBorder(context.tmux, window[0].pane);
  }
  for (const terminal of panes.filter(({ pane }) => pane.unjournaled || pane.holder)) {
    await terminal.journalPendingEvents();
    await applyExpiry(context, terminal).catch((error: unknown) => {
      if (!isFailure(error, 'not_found')) throw error;
    });
  }
}

async function snapshotFor({ backend, tmux, store }: Context, options: SnapshotOptions): Promise<Snapshot> {
  // Headless terminals are listed even where no tmux is installed.
  const isAllHeadless =
    backend === 'pty' ||
    (!tmux.isInstalled && [...terminalRecords(store).values()].some(({ headless }) => headless));
  return isAllHeadless ? { instance: '', panes: [], clients: [] } : takeSnapshot(tmux, options);
}

/**
 * Lists the server's workspaces: managed ones first, then unmanaged sessions, then stopped ones. With
 * a session or a key, only that workspace is guaranteed to be accurate.
 */
export async function loadInventory(
  context: Context,
  { claim = true, ...extent }: SnapshotOptions = {},
): Promise<Inventory> {
  // Opens the store while waiting for tmux.
  const [snapshot, records] = await Promise.all([
    snapshotFor(context, { claim, ...extent }),
    Promise.resolve(context.store).then(workspaceRecords),
  ]);
  const isPartial = Object.values(extent).some((value) => typeof value === 'string');
  const ids = isPartial ? snapshot.panes.map(({ record }) => record) : undefined;
  const terminalRecordsById = terminalRecords(context.store, ids);
  const running = withHeadless(
    context,
    runningWorkspaces(context, snapshot, records, terminalRecordsById),
    terminalRecordsById.values(),
  );
  const stopped = records
    .filter(
      ({ key, root, closed }) =>
        !closed && !running.some((workspace) => workspace.key === key) && isDirectory(root),
    )
    .map(stoppedWorkspace);

  const rank = ({ running, managed }: WorkspaceHandle) => (!running ? 2 : managed ? 0 : 1);
  const workspaces = [...running, ...stopped].sort((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1));
  if (!context.store.outage) await reconcile(context, snapshot, workspaces);
  return { snapshot, records, workspaces };
}

import { dirname } from 'node:path';
import type { Call } from '../context.js';
import { withLock } from '../store/queues.js';
import {
  removeSavedWorkspace,
  type SavedWindow,
  savedWorkspaces,
  saveWorkspace,
} from '../store/saved-workspaces.js';
import { recordClosed } from '../store/workspace-records.js';
import { ownArgv } from '../system/helpers.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { setSavingHooks } from '../tmux/saving.js';
import type { Command } from '../tmux/syntax.js';
import { type WorkspaceHandle, loadInventory } from './inventory.js';

/** Exited terminals and agents' MCP shells do not come back. */
const comesBack = ({ exited, record }: TmuxTerminal) =>
  record?.standsFor !== undefined || (!exited && record?.session === undefined);

function windowsOf(workspace: WorkspaceHandle): SavedWindow[] {
  const terminals = workspace.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  // A window that is linked twice into the session is saved once, or a restore would start its programs twice.
  const activePanes = terminals
    .map(({ pane }) => pane)
    .filter(({ active }) => active)
    .filter(({ id }, position, all) => all.findIndex((pane) => pane.id === id) === position);
  return activePanes.flatMap(({ windowIndex: index, windowName, inActiveWindow, layout, namedByProgram }) => {
    const all = terminals.filter(({ pane }) => pane.windowIndex === index);
    const panes = all.filter(comesBack).map(({ pane, cwd, record }) => ({
      name: pane.name,
      cwd,
      record,
      ...record?.standsFor,
      focus: pane.active,
    }));
    if (panes.length === 0) return [];
    // A layout string fits only the number of panes that it was made for.
    const fitting = panes.length === layout.match(/\d+x\d+,\d+,\d+,\d+/g)?.length ? layout : 'tiled';
    return [
      {
        name: namedByProgram ? null : windowName,
        index,
        layout: fitting,
        focus: inActiveWindow,
        panes,
      },
    ];
  });
}

export function saveWindows({ store }: Call, workspace: WorkspaceHandle): void {
  saveWorkspace(store, {
    key: workspace.key ?? '',
    instance: workspace.instance ?? '',
    restoring: false,
    windows: windowsOf(workspace),
  });
}

export function markClosed({ store }: Call, key: string): void {
  store.transaction(() => {
    removeSavedWorkspace(store, key);
    recordClosed(store, key);
  });
}

export interface SaveOptions {
  /** Forget the workspaces whose sessions were closed on purpose. */
  forgets?: boolean;
  /** The server run that has just lost its last session, without being told to exit. */
  lastClosedIn?: string;
  /** Save even over a restore that was cut off. */
  overrules?: boolean;
}

/** Saves the running workspaces. A server that does not answer, or is another one, changes nothing that was saved. */
export function saveAll(
  call: Call,
  { lastClosedIn, forgets, overrules }: SaveOptions = {},
): Promise<WorkspaceHandle[]> {
  return withLock(call, `save ${call.store.server}`, async () => {
    // Before the survey, or a workspace that is opened meanwhile would seem to have closed.
    const wereSaved = new Set(savedWorkspaces(call.store).map(({ key }) => key));
    const { workspaces, snapshot } = await loadInventory(call, { claim: false });
    const earlier = savedWorkspaces(call.store);
    const running = workspaces.filter(({ key, sessionId }) => key !== null && sessionId !== null);

    for (const workspace of running) {
      const isBeingRestored = earlier.some(({ key, restoring }) => key === workspace.key && restoring);
      if (overrules || !isBeingRestored) saveWindows(call, workspace);
    }

    const missingFrom = (instance?: string) =>
      earlier.filter(
        (saved) =>
          wereSaved.has(saved.key) &&
          saved.instance === instance &&
          !saved.restoring &&
          !running.some(({ key }) => key === saved.key),
      );
    // A server that outlives a session shows that it was closed on purpose. Several that went with their
    // server were a shutdown.
    const wentLast = missingFrom(lastClosedIn);
    const closed = [
      ...(forgets && snapshot.instance ? missingFrom(snapshot.instance) : []),
      ...(wentLast.length === 1 ? wentLast : []),
    ];
    // What was saved stays, in case it was a slow shutdown after all.
    for (const { key } of closed) recordClosed(call.store, key);
    return running;
  });
}

/** Saves now, and has tmux do so after each later change. */
export async function saveAndInstallHooks(call: Call, options?: SaveOptions): Promise<WorkspaceHandle[]> {
  await installSaveHooks(call);
  return saveAll(call, options);
}

/** Again and again, because reloading a config that sets one of these hooks removes ours. */
export async function installSaveHooks(call: Call): Promise<void> {
  await call.tmux.request(savingHooksFor(call), { repeatable: true });
}

export function savingHooksFor(call: Call): Command[] {
  const { config, state } = call.paths;
  const variables = [`XDG_CONFIG_HOME=${dirname(config)}`, `XDG_STATE_HOME=${dirname(state)}`];
  const save = [
    '/usr/bin/env',
    '-u',
    'TMUX_PANE',
    `PATH=${dirname(call.tmux.program)}:/usr/bin:/bin`,
    ...variables,
    ...ownArgv(),
    'save',
    '--from-hook',
    '--socket',
    call.tmux.socket.path,
  ];
  return setSavingHooks(call.tmux, save, call.store.path);
}

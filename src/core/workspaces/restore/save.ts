import { dirname } from 'node:path';
import type { Call } from '../../context.js';
import { withLock } from '../../store/queues.js';
import {
  forgetSavedWorkspace,
  type SavedWindow,
  savedWorkspaces,
  saveWorkspace,
} from '../../store/saved-workspaces.js';
import { recordClosed } from '../../store/workspace-records.js';
import { ownArgv } from '../../system/helpers.js';
import { TmuxTerminal } from '../../terminals/tmux-terminal.js';
import { installSavingHooks, listWindows, type WindowShape } from '../../tmux/saving.js';
import { type Place, survey } from '../survey.js';

/** Exited terminals and agents' MCP shells do not come back. */
const comesBack = ({ exited, record }: TmuxTerminal) =>
  record?.standsFor !== undefined || (!exited && record?.session === undefined);

function windowsOf(place: Place, shapes: readonly WindowShape[]): SavedWindow[] {
  const terminals = place.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  return shapes.flatMap(({ id, index, layout, namedByProgram }) => {
    const all = terminals.filter(({ pane }) => pane.windowId === id);
    const panes = all.filter(comesBack).map(({ pane, cwd, record }) => ({
      name: pane.name,
      cwd,
      record,
      ...record?.standsFor,
      focus: pane.active,
    }));
    const [first] = all;
    if (!first || panes.length === 0) return [];
    // A layout string fits only the number of panes that it was made for.
    const fitting = panes.length === layout.match(/\d+x\d+,\d+,\d+,\d+/g)?.length ? layout : 'tiled';
    return [
      {
        name: namedByProgram ? null : first.pane.windowName,
        index,
        layout: fitting,
        focus: first.pane.inActiveWindow,
        panes,
      },
    ];
  });
}

export function markClosed({ store }: Call, key: string): void {
  store.transaction(() => {
    forgetSavedWorkspace(store, key);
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
): Promise<Place[]> {
  return withLock(call, `save ${call.store.server}`, async () => {
    const { places, snapshot } = await survey(call, { claim: false });
    const shapes = (await listWindows(call.tmux)).filter(({ instance }) => instance === snapshot.instance);
    const earlier = savedWorkspaces(call.store);
    const running = places.filter(({ key, sessionId }) => key !== null && sessionId !== null);

    for (const place of running) {
      const windows = windowsOf(
        place,
        shapes.filter(({ sessionId }) => sessionId === place.sessionId),
      );
      const isBeingRestored = earlier.some(({ key, restoring }) => key === place.key && restoring);
      const wasSeenWhole = shapes.some(({ sessionId }) => sessionId === place.sessionId);
      if (wasSeenWhole && (overrules || !isBeingRestored))
        saveWorkspace(call.store, {
          key: place.key ?? '',
          instance: snapshot.instance,
          restoring: false,
          windows,
        });
    }

    const missingFrom = (instance?: string) =>
      earlier.filter(
        (saved) =>
          saved.instance === instance && !saved.restoring && !running.some(({ key }) => key === saved.key),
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
export async function keepSaved(call: Call, options?: SaveOptions): Promise<Place[]> {
  await keepHooked(call);
  return saveAll(call, options);
}

/** Again and again, because reloading a config that sets one of these hooks removes ours. */
export async function keepHooked(call: Call): Promise<void> {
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
  await installSavingHooks(call.tmux, save, call.store.path);
}

// The tmux commands for working beside the plugins tmux-resurrect and tmux-continuum.
import type { Tmux } from './gateway.js';
import { option } from './options.js';
import { field, rowKind } from './rows.js';
import { encodeRoot, type PaneSpec } from './spawn.js';
import { both, type Command, equal, isSet, when } from './syntax.js';
import type { Step } from './windows.js';

/** Set on the server while we have turned `exit-empty` off. */
const KEPT_ALIVE = '@lmx_kept_alive';
const RESTORE_PENDING = 'leasemux-restore-pending';

const serverRows = rowKind('plugins', {
  pid: field.number('pid'),
  startedAtSeconds: field.number('start_time'),
  host: field.text('host'),
  keptAlive: field.flag(KEPT_ALIVE),
  /** Empty unless tmux-resurrect is loaded. */
  restoreScript: field.text('@resurrect-restore-script-path'),
  saveFolder: field.text('@resurrect-dir'),
  programs: field.text('@resurrect-processes'),
  defaultPrograms: field.text('@resurrect-default-processes'),
});

const sessionRows = rowKind('session', {
  id: field.word('session_id'),
  path: field.text('session_path'),
  wasAttached: field.flag('session_last_attached'),
});

export type PluginState = ReturnType<typeof serverRows.parse>[number] & {
  sessions: ReturnType<typeof sessionRows.parse>;
};

/** Undefined if no server is running. */
export async function readPluginState(tmux: Tmux): Promise<PluginState | undefined> {
  const queries = [
    ['display', '-p', serverRows.format],
    ['list-sessions', '-F', sessionRows.format],
  ];
  const { stdout } = await tmux.request(queries, { repeatable: true });
  const [server] = serverRows.parse(stdout);
  return server && { ...server, sessions: sessionRows.parse(stdout) };
}

const restoresOnStart = both(equal('#{@continuum-restore}', 'on'), isSet('@resurrect-restore-script-path'));

/** Aborts the list that starts a server if tmux-continuum will restore in it, and keeps that empty server running. */
export const unlessRestorePending: readonly Command[] = [
  when(both(restoresOnStart, '#{exit-empty}'), [
    ['set', '-s', KEPT_ALIVE, '1'],
    ['set', '-s', 'exit-empty', 'off'],
  ]),
  // `if` can abort a list only through a body that fails to parse.
  ['if', '-F', restoresOnStart, RESTORE_PENDING],
];

export const isRestorePending = (error: string | null) => error?.includes(RESTORE_PENDING) ?? false;

/** Undoes what `unlessRestorePending` changed. */
export async function stopKeepingAlive(tmux: Tmux): Promise<void> {
  const undo = when(isSet(KEPT_ALIVE), [
    ['set', '-su', KEPT_ALIVE],
    ['set', '-s', 'exit-empty', 'on'],
  ]);
  await tmux.request([undo], { repeatable: true });
}

/** Sets our options on a pane that we did not start. */
export const adoptPane = (
  paneId: string,
  { name, record, remainOnExit }: Pick<PaneSpec, 'name' | 'record' | 'remainOnExit'>,
): Step => [
  ...(remainOnExit ? [['set', '-p', '-t', paneId, 'remain-on-exit', 'on']] : []),
  ['set', '-p', '-t', paneId, '--', option.name, name],
  ['set', '-p', '-t', paneId, option.record, record],
];

/** Sets our options on a session that we did not create. */
export const adoptSession = (sessionId: string, { key, root }: { key: string; root: string }): Step => [
  ['set', '-t', sessionId, 'destroy-unattached', 'off'],
  ['set', '-t', sessionId, '--', option.workspaceRoot, encodeRoot(root)],
  ['set', '-t', sessionId, option.workspaceKey, key],
];

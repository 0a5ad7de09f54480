import type { Size } from '../config/size.js';
import type { Variables } from '../system/environment.js';
import {
  copyingFromClient,
  noteOpenerNames,
  overridingSession,
  oversizedVariableFlags,
  type SessionOverride,
  sourceInput,
} from './environment.js';
import { type Reply, Tmux } from './gateway.js';
import { uninterrupted } from './guard.js';
import { leaseSupport, type Restamp, type PaneRef, stampCommands } from './guarded-commands.js';
import { option, stampOption } from './options.js';
import { field, rowKind } from './rows.js';
import { newSessionFlags, preferUsersSize, resizePane, startingAt } from './sizes.js';
import { claimInstance } from './snapshot.js';
import { both, type Command, equal, isSet, literal, script, unchanged, when } from './syntax.js';

export interface PaneSpec {
  /** Empty for a pane that is addressed by its id. */
  name: string;
  record: string;
  cwd: string;
  /** Must have at least two words, because tmux passes a single word to a shell. */
  argv: readonly string[];
  /** Keep the pane when its program ends, so that its status and output can be read. */
  remainOnExit: boolean;
  /** Show the window's pane border from the start, so that a later lease does not resize the pane. */
  bordered?: boolean;
  size?: Size;
  /** How its environment differs from its session's. */
  environment?: SessionOverride;
}

export const createdRows = rowKind('created', {
  sessionId: field.word('session_id'),
  windowId: field.word('window_id'),
  paneId: field.word('pane_id'),
});
export type Created = ReturnType<typeof createdRows.parse>[number];

export const windowRows = rowKind('window', {
  id: field.word('window_id'),
  index: field.number('window_index'),
  baseIndex: field.number('base-index'),
  hasDefaultCommand: field.flag(isSet('default-command')),
});

export interface SpawnReply {
  /** Set if tmux created the pane, even if a later command failed. */
  created: Created | undefined;
  error: string | null;
  /** For a new session: the server instance that it is in. */
  instance?: string;
  /** For a new session. The user's hooks may have added to its first window. */
  windows: ReturnType<typeof windowRows.parse>;
}

const serverRows = rowKind('server', { instance: field.word(option.instance) });

const startedUnder = (token: string) => `#{m:*${token}*,#{pane_start_command}}`;
export const startIn = ({ cwd, argv }: PaneSpec) => ['-c', literal(cwd), '--', ...argv];
export const named = (window: string | undefined) => (window ? ['-n', literal(window)] : []);

/** Sets our options on the pane, unless a user's blocking hook has let another pane become `target`. */
export function markPane(
  target: string,
  { name, record, remainOnExit, bordered }: PaneSpec,
  more: Command[] = [],
): Command[] {
  const marks = [
    ...(remainOnExit ? [['set', '-p', 'remain-on-exit', 'on']] : []),
    ...(bordered
      ? [when(equal('#{pane-border-status}', 'off'), [['set', '-w', 'pane-border-status', 'top']])]
      : []),
    ['set', '-p', '--', option.name, name],
    ['set', '-p', option.record, record],
    ['set', '-pF', option.launchedPid, '#{pane_pid}'],
  ];
  return uninterrupted(target, [when(startedUnder(record), [...marks, ...more])]);
}

async function spawn(tmux: Tmux, { environment }: PaneSpec, commands: Command[]): Promise<SpawnReply> {
  const reply = environment?.changes.size
    ? await tmux.request([sourceInput], { input: overridingSession(environment, commands) })
    : await tmux.request(commands);
  return spawnReplyOf(reply);
}

function spawnReplyOf({ outcome, stdout, stderr }: Reply): SpawnReply {
  const [created] = createdRows.parse(stdout);
  // tmux can fail to create its socket, and still exit with 0.
  const error = outcome === 'done' && created ? null : stderr.trim() || 'tmux did not create a pane';
  return {
    created,
    error,
    instance: serverRows.parse(stdout)[0]?.instance,
    windows: windowRows.parse(stdout),
  };
}

export const encodeRoot = (root: string) => Buffer.from(root).toString('base64url');
export const decodeRoot = (encoded: string) => Buffer.from(encoded, 'base64url').toString();

export interface SessionEnvironment {
  variables: Variables;
  /**
   * The names that are missing from the server's global environment, differ there, or must not be inherited.
   */
  changed: readonly string[];
  /** The names that the workspace sets to its own values afterwards. */
  declared: readonly string[];
}

export interface SessionSpec {
  name: string;
  key: string;
  root: string;
  windowName?: string;
  environment: SessionEnvironment;
  /** Runs once the server has loaded its config. If one of them fails, no session is created. */
  preconditions?: readonly Command[];
}

/**
 * Creates a session and sets our options in one list. If the name is taken, the list aborts without changes.
 */
export async function createSession(tmux: Tmux, session: SessionSpec, pane: PaneSpec): Promise<SpawnReply> {
  const target = `=${session.name}:`;
  const { variables, changed, declared } = session.environment;
  const commands = [
    [
      ...['new-session', '-dP', '-F', createdRows.format, '-s', literal(session.name)],
      ...named(session.windowName),
      ...newSessionFlags,
      ...oversizedVariableFlags(variables),
      ...startIn(pane),
    ],
    ['set', '-t', target, 'destroy-unattached', 'off'],
    ['set', '-t', target, option.workspaceKey, session.key],
    ['set', '-t', target, '--', option.workspaceRoot, encodeRoot(session.root)],
    noteOpenerNames(
      target,
      changed.filter((name) => !declared.includes(name)),
    ),
    ...markPane(`${target}{start}.{top-left}`, pane),
    ...preferUsersSize(target),
    claimInstance(),
    ['display', '-p', serverRows.format],
    ['list-windows', '-t', target, '-F', windowRows.format],
  ];
  const client = new Tmux(tmux.socket, variables, tmux.blocks);
  const input = copyingFromClient(changed, commands);
  const list = [['start-server'], ...(session.preconditions ?? []), sourceInput];
  return spawnReplyOf(await client.request(list, { input, repeatable: true }));
}

/** Appends a window, and reserves its pane before any other client can learn the pane's id. */
export function createWindow(
  tmux: Tmux,
  sessionId: string,
  pane: PaneSpec,
  reservation: Restamp,
): Promise<SpawnReply> {
  const last = `${sessionId}:{end}`;
  // Target the top left pane, in case a user's hook has split the new window.
  const target = `${last}.{top-left}`;
  const { size, argv } = pane;
  const start = startIn(size ? { ...pane, argv: startingAt(size, argv) } : pane);
  return spawn(tmux, pane, [
    ['new-window', '-adP', '-F', createdRows.format, '-t', last, '-n', literal(pane.name), ...start],
    ...leaseSupport(tmux, target),
    ...markPane(target, pane, [...stampCommands(reservation), ...(size ? [resizePane(target, size)] : [])]),
  ]);
}

/** Starts a program in a dead pane. tmux refuses if the pane is alive. */
export function respawnPane(tmux: Tmux, { pane }: PaneRef, spec: PaneSpec): Promise<SpawnReply> {
  return spawn(tmux, spec, [
    ...(spec.size ? [resizePane(pane.id, spec.size)] : []),
    ['respawn-pane', '-t', pane.id, ...startIn(spec)],
    ['set', '-pF', '-t', pane.id, stampOption.panePid, '#{pane_pid}'],
    ...markPane(pane.id, spec),
    ['display', '-p', '-t', pane.id, createdRows.format],
  ]);
}

/** Keeps the pane when its program ends. */
export async function setRemainOnExit(tmux: Tmux, paneId: string): Promise<void> {
  await tmux.run([['set', '-p', '-t', paneId, 'remain-on-exit', 'on']], { repeatable: true });
}

export async function renamePane(tmux: Tmux, paneId: string, name: string): Promise<void> {
  await tmux.run([['set', '-p', '-t', paneId, '--', option.name, name]], { repeatable: true });
}

/** Restores the user's own `remain-on-exit` setting for the pane. */
export async function clearRemainOnExit(tmux: Tmux, paneId: string): Promise<void> {
  await tmux.request([['set', '-pu', '-t', paneId, 'remain-on-exit']], { repeatable: true });
}

/** Kills the session only if its only pane is still the one that was started with `token`. */
export async function rollBackSession(
  tmux: Tmux,
  { sessionId, paneId }: Created,
  token: string,
): Promise<void> {
  const isUntouched = unchanged({
    session_id: sessionId,
    session_windows: 1,
    window_panes: 1,
    pane_id: paneId,
  });
  const guard = both(isUntouched, startedUnder(token));
  await tmux.request([['if', '-F', '-t', paneId, guard, script([['kill-session', '-t', sessionId]])]]);
}

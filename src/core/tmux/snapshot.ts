import { randomHex } from '../system/digest.js';
import { requireSupported } from './availability.js';
import type { Tmux } from './gateway.js';
import { option, type Stamp, stampFields, stampOption } from './options.js';
import { type Field, field, rowKind } from './rows.js';
import { CLOSE_HOOK } from './saving.js';
import { type Command, isSet, unchanged } from './syntax.js';

const stampColumns = Object.fromEntries(stampFields.map((name) => [name, field.text(stampOption[name])]));

const paneRows = rowKind('pane', {
  id: field.word('pane_id'),
  sessionId: field.word('session_id'),
  sessionName: field.text('session_name'),
  workspaceKey: field.text(option.workspaceKey),
  workspaceRoot: field.text(option.workspaceRoot),
  windowId: field.word('window_id'),
  windowName: field.text('window_name'),
  windowIndex: field.number('window_index'),
  namedByProgram: field.flag('automatic-rename'),
  // Only for the active pane, because its length grows with the number of panes.
  layout: field.word('?pane_active,#{window_layout},'),
  inActiveWindow: field.flag('window_active'),
  active: field.flag('pane_active'),
  borderShown: field.flag(option.borderShown),
  name: field.text(option.name),
  record: field.text(option.record),
  actor: field.text(option.actor),
  pid: field.number('pane_pid'),
  launchedPid: field.numberOrNull(option.launchedPid),
  tty: field.word('pane_tty'),
  command: field.text('pane_current_command'),
  cwd: field.text('pane_current_path'),
  dead: field.flag('pane_dead'),
  deadStatus: field.numberOrNull('pane_dead_status'),
  deadSignal: field.numberOrNull('pane_dead_signal'),
  inMode: field.flag('pane_in_mode'),
  onAlternateScreen: field.flag('alternate_on'),
  inputOff: field.flag('pane_input_off'),
  locked: field.flag(option.locked),
  unjournaled: field.text(option.unjournaled),
  lastInput: field.text(option.lastInput),
  // This variable is new in tmux 3.7, as is escaping. It also identifies builds that have no version number.
  escapesPastes: field.flag(isSet('bracket_paste_flag')),
  // The start of the alarm script, which is too long to list in full.
  alarmProgram: field.textBefore(option.alarm, '-S'),
  piped: field.flag('pane_pipe'),
  title: field.text('pane_title'),
  outputAtSeconds: field.number('window_activity'),
  ...(stampColumns as Record<keyof Stamp, Field<string>>),
});

const clientRows = rowKind('client', {
  name: field.text('client_name'),
  sessionId: field.word('session_id'),
  windowId: field.word('window_id'),
  paneId: field.word('pane_id'),
  activeAtSeconds: field.number('client_activity'),
  flags: field.word('client_flags'),
});

const serverRows = rowKind('server', {
  version: field.word('version'),
  instance: field.word(option.instance),
  savingHook: field.text(CLOSE_HOOK),
});

export type Pane = ReturnType<typeof paneRows.parse>[number];
export type Client = ReturnType<typeof clientRows.parse>[number];

export interface Snapshot {
  /** Identifies this run of the server, since pane ids restart at %0 in each run. Empty until claimed. */
  instance: string;
  panes: Pane[];
  clients: Client[];
  /** The text of one of our saving hooks, if they are installed. */
  savingHook?: string;
}

export function claimInstance(): Command {
  return ['set', '-sqo', option.instance, randomHex(16)];
}

export interface SnapshotOptions {
  paneId?: string;
  /** Only this session's panes, if there is such a session. */
  sessionName?: string | null;
  sessionId?: string | null;
  /** Only this workspace's panes. An empty key means those of unmanaged sessions. */
  workspaceKey?: string;
  /** Give the server an instance id if it has none. A guarded command needs one. */
  claim?: boolean;
}

/**
 * Reads the state of a server's panes with one command list. If no server is running, the snapshot is empty.
 */
export async function takeSnapshot(tmux: Tmux, options: SnapshotOptions = {}): Promise<Snapshot> {
  const { paneId, claim, sessionName, sessionId, workspaceKey } = options;
  // Other characters can have a special meaning in a tmux target.
  const session = sessionId ?? (sessionName && /^\w[\w-]*$/.test(sessionName) ? `=${sessionName}:` : null);
  const [name, value] = paneId ? ['pane_id', paneId] : [option.workspaceKey, workspaceKey];
  const extent = session ? ['-s', '-t', session] : ['-a'];
  const reply = await tmux.request(
    [
      ['display', '-p', serverRows.format],
      [
        'list-panes',
        ...extent,
        ...(value === undefined ? [] : ['-f', unchanged({ [name]: value })]),
        '-F',
        paneRows.format,
      ],
      ['list-clients', '-F', clientRows.format],
    ],
    { repeatable: true },
  );
  if (reply.outcome === 'no_server') {
    await tmux.checkedVersion();
    return { instance: '', panes: [], clients: [] };
  }
  const [server] = serverRows.parse(reply.stdout);
  if (server) requireSupported(server.version, 'server', tmux.env);
  if (session && reply.outcome === 'failed')
    return takeSnapshot(tmux, { ...options, sessionName: null, sessionId: null });
  const hasNoSessions = /no current (target|session)|no sessions/.test(reply.stderr);
  if (reply.outcome === 'failed' && !hasNoSessions) throw await tmux.failure(reply);

  const panes = paneRows.parse(reply.stdout);
  if (claim && panes.length > 0 && !server?.instance) {
    await tmux.request([claimInstance()], { repeatable: true });
    return takeSnapshot(tmux, { ...options, claim: false });
  }
  return {
    instance: server?.instance ?? '',
    panes,
    clients: clientRows.parse(reply.stdout),
    savingHook: server?.savingHook,
  };
}

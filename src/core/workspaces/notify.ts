import type { Call } from '../context.js';
import { messageOf } from '../errors.js';
import { ignoringOutage } from '../events/record.js';
import { type Attention, attentionFor } from '../format/attention.js';
import { approvalLabel } from '../format/labels.js';
import { shortened } from '../format/shortened.js';
import { printable } from '../format/text.js';
import { addNotification, type RaisedNotification, takeNotifications } from '../store/event-log.js';
import { isNewerThan, readNote, updateNote } from '../store/terminal-notes.js';
import { desktopNotification, mentionsNotifier } from '../system/desktop-notification.js';
import type { Environment } from '../system/environment.js';
import { execute } from '../system/execute.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { showMessage } from '../tmux/attach.js';
import { readServerEnvironment } from '../tmux/environment.js';
import type { Client } from '../tmux/snapshot.js';
import type { Approval, Notification, Terminal } from '../types.js';
import type { Round } from './round.js';

const COMMAND_TIMEOUT_MS = 10_000;
const MAX_TEXT = 300;
/** Longer than the time between two polls. */
const RECENT_MS = 5000;

/** What distinguishes one change from the next. */
function occurrenceOf({ kind, text }: Attention, { since, failure }: Terminal) {
  // A prompt's line grows as the user types the answer, which must not be stored.
  if (kind === 'needs_input') return [kind, since];
  if (kind === 'command_failed') return [kind, failure?.endedAt];
  return [text, kind === 'waiting' ? null : since];
}

/** Only the first process to record a change gets a notification, so that each change is announced once. */
function claimNotification(
  { store }: Call,
  handle: TerminalHandle,
  terminal: Terminal,
  seenAt: number,
): Notification | null {
  const attention = attentionFor(terminal);
  if (!attention && !readNote(store, handle.id, 'notice')) return null;
  const isInput = attention?.kind === 'needs_input';
  const isAnswering = isInput && (terminal.lease?.kind === 'person' || handle.activity.typing);
  const eventKey = attention ? [...occurrenceOf(attention, terminal), handle.pid].join('/') : '';
  // A slower process must not overwrite a newer note with stale state.
  const { changed } = updateNote<string>(store, handle.id, 'notice', (note) =>
    note && isNewerThan(note, seenAt) ? note.value : eventKey,
  );
  if (!attention || !changed || handle.activity.viewing || isAnswering) return null;
  const { address, status, agent, exitCode, failure } = terminal;
  return {
    time: new Date().toISOString(),
    terminal: address,
    kind: attention.kind,
    message: attention.text,
    status,
    agent,
    exitCode: failure?.exitCode ?? exitCode,
  };
}

function claimApproval({ store }: Call, approval: Approval): Notification | null {
  if (!updateNote(store, approval.id, 'notice', () => approval.askedAt).changed) return null;
  const { terminal, askedAt: time } = approval;
  return {
    time,
    terminal,
    kind: 'approval',
    message: approvalLabel(approval),
    status: 'blocked',
    agent: null,
    exitCode: null,
  };
}

/** The watcher has almost no environment of its own, so programs get the tmux server's, as in `run-shell`. */
async function alertEnvironment({ tmux, env }: Call): Promise<Environment> {
  const server = await readServerEnvironment(tmux).catch(() => null);
  const variables = [...(server?.global ?? [])].map(([name, value]) => [name, value ?? undefined] as const);
  return { ...Object.fromEntries(variables), ...env };
}

const textOf = ({ terminal, message }: Notification) =>
  shortened(printable(`${terminal}: ${message}`), MAX_TEXT);

async function alert(call: Call, notifications: Notification[], clients: readonly Client[]): Promise<void> {
  const { notify_command: command, desktop_notifications: usesDesktop } = call.preferences();
  const env = await alertEnvironment(call);
  // Not awaited, so that a slow program does not delay the listing.
  const start = (program: string, args: string[], input?: string) =>
    void execute(program, args, { env, cwd: call.paths.home, timeoutMs: COMMAND_TIMEOUT_MS, input }).catch(
      messageOf,
    );
  for (const notification of notifications) {
    // The notification goes to stdin. It is never interpolated into the user's command.
    if (command) start('/bin/sh', ['-c', command], `${JSON.stringify(notification)}\n`);
    const desktop =
      usesDesktop && !mentionsNotifier(command) && desktopNotification(textOf(notification), env);
    if (desktop) start(desktop.program, desktop.args, desktop.input);
  }
  await showMessage(call.tmux, clients, shortened(notifications.map(textOf).join(' · '), MAX_TEXT));
}

/** Alerts the user to what has newly come to need attention, and records it for the TUI and `lmx watch`. */
export async function notify(call: Call, round: Round, approvals: readonly Approval[]): Promise<void> {
  // Without the store, there is no record of which notifications were already sent.
  if (call.store.outage) return;
  const { described, seenAt, inventory } = round;
  const claims = [
    ...[...described].map(
      ([handle, one]) => [handle.id, claimNotification(call, handle, one, seenAt)] as const,
    ),
    ...approvals.map((approval) => [approval.id, claimApproval(call, approval)] as const),
  ];
  const raised = claims.flatMap(([subject, notification]) =>
    notification ? { subject, time: Date.now(), notification } : [],
  );
  if (raised.length === 0) return;
  ignoringOutage(() => raised.forEach((one) => addNotification(call.store, one)));
  await alert(
    call,
    raised.map(({ notification }) => notification),
    inventory.snapshot.clients,
  );
}

/** Takes the notifications that any process has raised, apart from old ones that no longer apply. */
export function notificationsToShow(
  { store }: Call,
  { described }: Round,
  approvals: readonly Approval[],
): Notification[] {
  const stillApplies = ({ subject, notification }: RaisedNotification) =>
    approvals.some(({ id }) => id === subject) ||
    [...described].some(([{ id }, one]) => id === subject && attentionFor(one)?.kind === notification.kind);
  return (ignoringOutage(() => takeNotifications(store)) ?? [])
    .filter((raised) => Date.now() - raised.time < RECENT_MS || stillApplies(raised))
    .map(({ notification }) => notification);
}

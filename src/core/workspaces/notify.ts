import type { Call } from '../context.js';
import { messageOf } from '../errors.js';
import { attentionFor } from '../format/attention.js';
import { approvalLabel } from '../format/labels.js';
import { printable } from '../format/text.js';
import { isNewerThan, readNote, updateNote } from '../store/terminal-notes.js';
import { execute } from '../system/execute.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { showMessage } from '../tmux/attach.js';
import type { Client } from '../tmux/snapshot.js';
import type { Approval, Notification, Terminal } from '../types.js';

const COMMAND_TIMEOUT_MS = 10_000;

/** Only the first watcher to record a change gets a notification, so that each change is announced once. */
function claimNotification(
  { store }: Call,
  handle: TerminalHandle,
  terminal: Terminal,
  seenAt: number,
): Notification | null {
  const attention = attentionFor(terminal);
  if (!attention && !readNote(store, handle.id, 'notice')) return null;
  const eventKey = attention
    ? [attention.text, attention.kind === 'waiting' ? null : terminal.since, handle.pid].join('/')
    : '';
  // A slower watcher must not overwrite a newer note with stale state.
  const { changed } = updateNote<string>(store, handle.id, 'notice', (note) =>
    note && isNewerThan(note, seenAt) ? note.value : eventKey,
  );
  if (!attention || !changed || handle.activity.viewing) return null;
  const { address, status, agent, exitCode } = terminal;
  return {
    time: new Date().toISOString(),
    terminal: address,
    kind: attention.kind,
    message: attention.text,
    status,
    agent,
    exitCode,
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

async function runCommand({ env, paths }: Call, command: string, notification: Notification): Promise<void> {
  const options = {
    env,
    cwd: paths.home,
    timeoutMs: COMMAND_TIMEOUT_MS,
    input: `${JSON.stringify(notification)}\n`,
  };
  // The event goes to stdin. It is never interpolated into the user's command.
  await execute('/bin/sh', ['-c', command], options).catch(messageOf);
}

export async function notify(
  call: Call,
  described: ReadonlyMap<TerminalHandle, Terminal>,
  approvals: readonly Approval[],
  { clients, seenAt }: { clients: readonly Client[]; seenAt: number },
): Promise<Notification[]> {
  const notifications = [
    ...[...described].flatMap(
      ([handle, terminal]) => claimNotification(call, handle, terminal, seenAt) ?? [],
    ),
    ...approvals.flatMap((approval) => claimApproval(call, approval) ?? []),
  ];
  if (notifications.length === 0) return [];
  const { notify_command: command } = call.preferences();
  // Not awaited, so that a slow notification command does not delay the listing.
  if (command) for (const notification of notifications) void runCommand(call, command, notification);
  const text = notifications.map(({ terminal, message }) => `${terminal}: ${message}`).join(' · ');
  await showMessage(call.tmux, clients, printable(text).slice(0, 300));
  return notifications;
}

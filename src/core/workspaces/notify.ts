import { attentionFor } from '../format/attention.js';
import type { Call } from '../context.js';
import { messageOf } from '../errors.js';
import { approvalLabel } from '../format/labels.js';
import type { Approval, Notification, Terminal } from '../types.js';
import { isNewerThan, readNote, updateNote } from '../store/terminal-notes.js';
import { execute } from '../system/execute.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { printable } from '../format/text.js';
import { showMessage } from '../tmux/attach.js';
import type { Client } from '../tmux/snapshot.js';

const COMMAND_TIMEOUT_MS = 10_000;

/** Whichever watcher records a change first announces it, so that it is announced once. */
function claim(
  { store }: Call,
  handle: TerminalHandle,
  terminal: Terminal,
  seenAt: number,
): Notification | null {
  const need = attentionFor(terminal);
  if (!need && !readNote(store, handle.id, 'notice')) return null;
  const episode = need
    ? [need.text, need.kind === 'waiting' ? null : terminal.since, handle.pid].join('/')
    : '';
  // A slower watcher must not put back what was true before.
  const { changed } = updateNote<string>(store, handle.id, 'notice', (note) =>
    note && isNewerThan(note, seenAt) ? note.value : episode,
  );
  if (!need || !changed || handle.activity.viewing) return null;
  const { address, status, agent, exitCode } = terminal;
  return {
    time: new Date().toISOString(),
    terminal: address,
    kind: need.kind,
    message: need.text,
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
  // The user's own line, with the event on stdin and never in it.
  await execute('/bin/sh', ['-c', command], options).catch(messageOf);
}

export async function notify(
  call: Call,
  described: ReadonlyMap<TerminalHandle, Terminal>,
  approvals: readonly Approval[],
  { clients, seenAt }: { clients: readonly Client[]; seenAt: number },
): Promise<Notification[]> {
  const notifications = [
    ...[...described].flatMap(([handle, terminal]) => claim(call, handle, terminal, seenAt) ?? []),
    ...approvals.flatMap((approval) => claimApproval(call, approval) ?? []),
  ];
  if (notifications.length === 0) return [];
  const { notify_command: command } = call.preferences();
  // Not awaited: a slow notifier must not hold up the listing.
  if (command) for (const notification of notifications) void runCommand(call, command, notification);
  const text = notifications.map(({ terminal, message }) => `${terminal}: ${message}`).join(' · ');
  await showMessage(call.tmux, clients, printable(text).slice(0, 300));
  return notifications;
}

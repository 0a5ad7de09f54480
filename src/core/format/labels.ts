// Labels shared by the CLI and the TUI.
import { formatDuration } from './duration.js';
import {
  type Approval,
  type JournalEvent,
  type Lease,
  PERSON,
  type Terminal,
  type Workspace,
} from '../types.js';
import { plural } from './text.js';

export function stateLabel(
  {
    status,
    exitCode,
    agent,
    since,
    failure,
  }: Pick<Terminal, 'status' | 'exitCode' | 'agent' | 'since' | 'failure'>,
  now: number,
): string {
  if (failure) return `failed (${failure.exitCode})`;
  if (status === 'exited' && exitCode !== null) return `exit ${exitCode}`;
  const age =
    agent && since && status !== 'idle'
      ? /^\d+\w/.exec(formatDuration(now - Date.parse(since)))?.[0]
      : undefined;
  return age ? `${status} ${age}` : status;
}

export function workspaceLabel({ running, managed }: Workspace): string {
  return !running ? 'stopped' : managed ? '' : 'unmanaged';
}

export function writerLabel(lease: Lease | null): string {
  if (lease?.state === 'unreconciled') return 'unreconciled';
  return lease?.handoffTo ? `${lease.holder} → ${lease.handoffTo}` : (lease?.holder ?? '');
}

export function timeLeft({ expiresAt }: Lease, now: number): string {
  return expiresAt ? formatDuration(Date.parse(expiresAt) - now) : '';
}

/** The agents waiting for the terminal, starting with the one that the user took it from. */
export function waiters({ displaced, waiting }: Lease): string[] {
  return [...new Set([...(displaced ? [displaced] : []), ...waiting])];
}

export function leaseLabel(lease: Lease, now: number): string {
  const queue = waiters(lease);
  return [
    `${lease.holder} (${lease.kind})`,
    lease.handoffTo && lease.state === 'handoff' ? `handoff to ${lease.handoffTo}` : lease.state,
    `fence ${lease.fence}`,
    lease.expiresAt && `${timeLeft(lease, now)} left`,
    lease.pid && `pid ${lease.pid}`,
    queue.length > 0 && `${queue.join(', ')} ${queue.length === 1 ? 'is' : 'are'} waiting`,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** Describes a terminal that is about to be killed, such as `dev (running node, held by lead)`. */
export function killTargetLabel({ address, agent, command, status, lease }: Terminal): string {
  const process = status === 'exited' ? 'exited' : `running ${agent ?? command}`;
  return `${address} (${process}${lease ? `, held by ${lease.holder}` : ''})`;
}

export function killQuestion({ name, running, terminals }: Workspace, whole: boolean): string {
  if (!running) return `Remove the stopped workspace ${name} from the list?`;
  // List held and busy terminals first, in case the line is truncated.
  const weight = ({ lease, status }: Terminal) => 2 * Number(lease !== null) + Number(status !== 'idle');
  const targets = terminals
    .toSorted((a, b) => weight(b) - weight(a))
    .map(killTargetLabel)
    .join(', ');
  return whole
    ? `Kill ${name} and its ${plural(terminals.length, 'terminal')}: ${targets}?`
    : `Kill ${targets}?`;
}

export function clockTime(iso: string): string {
  return new Date(iso).toTimeString().slice(0, 8);
}

export function eventDetail({ fence, length, excerpt, command, detail }: JournalEvent): string {
  return [
    fence !== null && `fence ${fence}`,
    Boolean(length) && plural(length ?? 0, 'byte'),
    excerpt,
    command,
    detail,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function approvalLabel({ actor, terminal, command, destination }: Approval): string {
  return destination
    ? `${actor === PERSON ? terminal : actor} wants ${destination}`
    : `${actor} asks to run: ${command}`;
}

// Decides what needs the user's attention, for the Inbox, the Tab key, the header, the status line and
// notifications.
import { waiters } from './labels.js';
import type { Approval, CommandFailure, InputRequest, Terminal, Workspace } from '../types.js';

/** Ordered from most to least urgent. */
export const attentionKinds = [
  'blocked',
  'needs_input',
  'repair',
  'error',
  'check_failed',
  'failed',
  'command_failed',
  'waiting',
  'done',
] as const;

export interface Attention {
  kind: (typeof attentionKinds)[number];
  text: string;
}

function dialogLabel({ agent, question }: Terminal): string {
  // A command goes first, so that a narrow column or a notification shows as much of it as possible.
  if (question?.startsWith('Run: ')) return question;
  return `${agent} waits for an answer${question ? `: ${question}` : ''}`;
}

function inputLabel({ actor, prompt, secret }: InputRequest): string {
  return `${actor}'s command waits for ${secret ? 'a password' : 'input'}${prompt && `: ${prompt}`}`;
}

function failureLabel({ exitCode, line }: CommandFailure): string {
  return `failed (${exitCode})${line && `: ${line}`}`;
}

export function attentionFor(terminal: Terminal): Attention | null {
  const { status, agent, exitCode, lease, inputRequest, failure } = terminal;
  if (terminal.dismissed) return null;
  const queue = lease ? waiters(lease) : [];
  const who = `${queue.join(', ')} ${queue.length === 1 ? 'waits' : 'wait'}`;
  if (status === 'blocked') return { kind: 'blocked', text: dialogLabel(terminal) };
  if (inputRequest) return { kind: 'needs_input', text: inputLabel(inputRequest) };
  if (lease?.state === 'unreconciled')
    return { kind: 'repair', text: 'its lease needs repair: take it, or give it back' };
  if (status === 'error') return { kind: 'error', text: `${agent} shows an error` };
  if (status === 'exited' && exitCode && terminal.check)
    return { kind: 'check_failed', text: `${terminal.name} failed with status ${exitCode}` };
  if (status === 'exited' && exitCode) return { kind: 'failed', text: `exited with status ${exitCode}` };
  if (failure) return { kind: 'command_failed', text: failureLabel(failure) };
  if (lease && queue.length > 0)
    return {
      kind: 'waiting',
      text: lease.kind === 'person' ? `${who} for you to give it back` : `${who} for ${lease.holder}'s lease`,
    };
  return status === 'done' ? { kind: 'done', text: `${agent} has finished` } : null;
}

const countSymbols = { blocked: '!', failed: '✗', done: '✓', working: '●' } as const;

export type Counts = Record<keyof typeof countSymbols, number>;

/**
 * Counts terminals by status, without those that were dismissed. A pending approval, or a command that waits for
 * input, counts as blocked.
 */
export function countsOf(workspaces: readonly Workspace[], approvals: readonly Approval[]): Counts {
  // A window that is linked into several sessions counts once.
  const keyed = workspaces.flatMap(({ instance, terminals: all }) =>
    all.map((one) => [`${instance}${one.paneId ?? one.address}`, one] as const),
  );
  const terminals = [...new Map(keyed).values()].filter((one) => !one.dismissed || one.status === 'working');
  const count = (predicate: (terminal: Terminal) => boolean) => terminals.filter(predicate).length;
  return {
    blocked:
      count(({ status, inputRequest }) => status === 'blocked' || inputRequest !== undefined) +
      approvals.length,
    failed: count(
      ({ status, exitCode, failure }) =>
        failure !== undefined || status === 'error' || (status === 'exited' && Boolean(exitCode)),
    ),
    done: count(({ status }) => status === 'done'),
    working: count(({ status }) => status === 'working'),
  };
}

/** A label for each count above zero, such as `['blocked', '! 1']`. */
export function countLabels(counts: Counts): [keyof Counts, string][] {
  const names = Object.keys(countSymbols) as (keyof Counts)[];
  return names
    .filter((name) => counts[name] > 0)
    .map((name) => [name, `${countSymbols[name]} ${counts[name]}`]);
}

import { identityPattern, pidOf, type ProcessIdentity } from '../system/identity.js';
import type { Stamp } from '../tmux/options.js';
import { type Lease, PERSON } from '../types.js';

/** A lease as granted to one holder. */
export interface LeaseGrant {
  holder: string;
  state: 'reserved' | 'live' | 'handoff';
  /** Null only for a live lease held by the user. */
  deadline: number | null;
  /** While the user holds the terminal, `ttl` and `process` belong to the displaced agent. */
  ttl: number;
  process: ProcessIdentity | null;
  successor: string | null;
  displaced: string | null;
  token: string | null;
}

export interface LeaseState {
  /** Zero for a terminal that was never leased. */
  fence: number;
  grant: LeaseGrant | null;
  /**
   * The lease options on the pane are malformed, or the pane is marked as ours but has no record in the
   * store.
   */
  unreconciled: boolean;
  /** The pane's process was replaced after the lease was granted. */
  respawned: boolean;
}

export const neverLeased: LeaseState = { fence: 0, grant: null, unreconciled: false, respawned: false };

/**
 * Allows letters and digits of any script, and punctuation that is not special in a shell or a tmux format.
 */
export function isActorName(text: string): boolean {
  // The first pattern is an ASCII fast path: compiling the Unicode classes takes a millisecond.
  return (
    /^[\w%][\w%.:@+-]{0,127}$/.test(text) || /^[\p{L}\p{N}%_][\p{L}\p{M}\p{N}%_.:@+-]{0,127}$/u.test(text)
  );
}

export const isAgent = (actor: string) => actor !== PERSON;

export function locksKeyboard(grant: LeaseGrant | null): boolean {
  return grant !== null && isAgent(grant.holder) && grant.state !== 'reserved';
}

const positiveInteger = /^[1-9]\d{0,14}$/;

function parseGrant(stamp: Stamp): LeaseGrant | null {
  const { holder, state, deadline, ttl, process, successor, displaced, token } = stamp;
  if (state !== 'reserved' && state !== 'live' && state !== 'handoff') return null;
  const isWellFormed =
    isActorName(holder) &&
    [stamp.fence, stamp.panePid, ttl].every((value) => positiveInteger.test(value)) &&
    (holder === PERSON && state === 'live' ? deadline === '' : positiveInteger.test(deadline)) &&
    (state === 'handoff' ? isActorName(successor) : successor === '') &&
    (state === 'reserved' ? /^[0-9a-f]+$/.test(token) : token === '') &&
    (displaced === '' || isActorName(displaced)) &&
    (process === '' || identityPattern.test(process));
  if (!isWellFormed) return null;
  return {
    holder,
    state,
    deadline: deadline ? Number(deadline) : null,
    ttl: Number(ttl),
    process: process || null,
    successor: successor || null,
    displaced: displaced || null,
    token: token || null,
  };
}

export function parseStamp(stamp: Stamp, panePid: number): LeaseState {
  const fence = positiveInteger.test(stamp.fence) ? Number(stamp.fence) : 0;
  const grant = parseGrant(stamp);
  const isCleanlyFree = !stamp.holder && !stamp.state && !stamp.deadline && (fence > 0 || stamp.fence === '');
  return {
    fence,
    grant,
    unreconciled: !grant && !isCleanlyFree,
    respawned: grant !== null && Number(stamp.panePid) !== panePid,
  };
}

export function toStamp(fence: number, grant: LeaseGrant | null): Omit<Stamp, 'panePid'> {
  const text = (name: keyof LeaseGrant) => String(grant?.[name] ?? '');
  return {
    fence: String(fence),
    holder: text('holder'),
    state: text('state'),
    deadline: text('deadline'),
    ttl: text('ttl'),
    process: text('process'),
    successor: text('successor'),
    displaced: text('displaced'),
    token: text('token'),
  };
}

export function describeLease(
  terminal: string,
  { fence, grant, unreconciled }: LeaseState,
  waiting: string[],
): Lease | null {
  if (!grant && !unreconciled) return null;
  const holder = grant?.holder ?? 'unknown';
  return {
    terminal,
    holder,
    kind: isAgent(holder) ? 'agent' : 'person',
    fence,
    state: !grant || unreconciled ? 'unreconciled' : grant.state,
    expiresAt: grant?.deadline ? new Date(grant.deadline).toISOString() : null,
    pid: grant?.process && isAgent(holder) ? pidOf(grant.process) : null,
    handoffTo: grant?.successor ?? null,
    displaced: grant?.displaced ?? null,
    waiting,
  };
}

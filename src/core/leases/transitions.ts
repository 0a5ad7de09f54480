import { PERSON } from '../types.js';
import type { ProcessIdentity } from '../system/identity.js';
import { isAgent, type LeaseState, type Tenure } from './lease-state.js';

export type Refusal =
  'lease_held' | 'lease_lost' | 'lease_unreconciled' | 'terminal_starting' | 'not_allowed';

interface Terms {
  ttl: number;
  process: ProcessIdentity | null;
}

export type Move =
  | ({ kind: 'reserve'; token: string } & Terms)
  | { kind: 'activate'; token: string; keep: Terms | null }
  | { kind: 'acquire'; ttl?: number; process?: ProcessIdentity }
  | { kind: 'renew'; ttl?: number }
  | { kind: 'handoff'; to: string; ttl?: number }
  | { kind: 'release' }
  | { kind: 'take' };

export interface Circumstances {
  now: number;
  defaultTtl: number;
  /** The process named in the tenure is proven dead. */
  processDied: boolean;
}

export type Change = { tenure: Tenure | null; raisesFence: boolean };
export type Transition = Change | { refusal: Refusal } | 'unchanged';

const refuse = (refusal: Refusal) => ({ refusal });
const changeTo = (tenure: Tenure | null): Change => ({ tenure, raisesFence: true });

function live(holder: string, { ttl, process }: Terms, now: number, displaced: string | null = null): Tenure {
  const deadline = isAgent(holder) ? now + ttl : null;
  return { holder, state: 'live', deadline, ttl, process, successor: null, displaced, token: null };
}

export function reservation(holder: string, token: string, terms: Terms, now: number): Tenure {
  return { ...live(holder, terms, now), state: 'reserved', deadline: now + terms.ttl, token };
}

/** What `actor` asking for `move` does to a lease. Apply `lapse` first. */
export function transition(lease: LeaseState, actor: string, move: Move, at: Circumstances): Transition {
  const { tenure } = lease;
  if (move.kind === 'take') return isAgent(actor) ? refuse('not_allowed') : take(lease, at);
  if (move.kind === 'release' && !isAgent(actor)) return giveBack(lease, at);
  if (lease.unreconciled) return refuse('lease_unreconciled');

  if (move.kind === 'activate') {
    if (tenure?.token !== move.token) return 'unchanged';
    return changeTo(move.keep && live(actor, move.keep, at.now));
  }
  if (tenure?.state === 'reserved') return refuse('terminal_starting');

  const holds = tenure?.holder === actor && tenure.state === 'live';
  switch (move.kind) {
    case 'reserve':
      return !tenure || holds ? changeTo(reservation(actor, move.token, move, at.now)) : refuse('lease_held');
    case 'acquire':
      if (holds) return renew(tenure, move, at.now);
      if (tenure && tenure.successor !== actor) return refuse('lease_held');
      return changeTo(live(actor, { ttl: move.ttl ?? at.defaultTtl, process: move.process ?? null }, at.now));
    case 'renew':
      return holds ? renew(tenure, move, at.now) : refuse('lease_lost');
    case 'handoff': {
      if (!holds) return refuse(tenure ? 'lease_held' : 'lease_lost');
      const deadline = at.now + (move.ttl ?? (isAgent(actor) ? tenure.ttl : at.defaultTtl));
      return changeTo({ ...tenure, state: 'handoff', successor: move.to, deadline });
    }
    case 'release':
      if (!tenure) return 'unchanged';
      return tenure.holder === actor ? changeTo(null) : refuse('lease_held');
  }
}

function renew(tenure: Tenure, terms: Partial<Terms>, now: number): Transition {
  if (!isAgent(tenure.holder)) return 'unchanged';
  const renewed = { ttl: terms.ttl ?? tenure.ttl, process: terms.process ?? tenure.process };
  return { tenure: live(tenure.holder, renewed, now), raisesFence: false };
}

function take({ tenure, unreconciled }: LeaseState, { now, defaultTtl }: Circumstances): Transition {
  if (!tenure) return changeTo(live(PERSON, { ttl: defaultTtl, process: null }, now));
  if (tenure.holder === PERSON && tenure.state === 'live' && !unreconciled) return 'unchanged';
  return changeTo(live(PERSON, tenure, now, isAgent(tenure.holder) ? tenure.holder : tenure.displaced));
}

// The person's release also ends an agent's lease, which nothing else but time could.
function giveBack({ tenure, unreconciled }: LeaseState, { now, processDied }: Circumstances): Transition {
  if (!tenure && !unreconciled) return 'unchanged';
  return changeTo(tenure?.displaced && !processDied ? live(tenure.displaced, tenure, now) : null);
}

export type Lapse = Change & { action: 'expire' | 'rollback' | 'respawn'; detail?: string };

/** What time, a death or a respawn has done to a lease, whether or not tmux has noticed. */
export function lapse({ tenure, respawned }: LeaseState, { now, processDied }: Circumstances): Lapse | null {
  if (!tenure) return null;
  const personHoldsLive = !isAgent(tenure.holder) && tenure.state === 'live';
  if (respawned) return { action: 'respawn', ...changeTo(personHoldsLive ? tenure : null) };
  if (personHoldsLive) return null;

  const isDue = tenure.deadline !== null && tenure.deadline <= now;
  // A holder often hands off because it is about to exit, so its death does not end the offer.
  if (tenure.state === 'handoff') {
    return isDue
      ? { action: 'rollback', ...changeTo(live(tenure.holder, tenure, now, tenure.displaced)) }
      : null;
  }
  if (processDied) return { action: 'expire', detail: 'its process ended', ...changeTo(null) };
  return isDue ? { action: 'expire', ...changeTo(null) } : null;
}

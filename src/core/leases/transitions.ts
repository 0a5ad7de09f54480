import { PERSON } from '../types.js';
import type { ProcessIdentity } from '../system/identity.js';
import { isAgent, type LeaseState, type LeaseGrant } from './lease-state.js';

export type Refusal =
  'lease_held' | 'lease_lost' | 'lease_unreconciled' | 'terminal_starting' | 'not_allowed';

interface LeaseTerms {
  ttl: number;
  process: ProcessIdentity | null;
}

export type LeaseAction =
  | ({ kind: 'reserve'; token: string } & LeaseTerms)
  | { kind: 'activate'; token: string; keep: LeaseTerms | null }
  | { kind: 'acquire'; ttl?: number; process?: ProcessIdentity }
  | { kind: 'renew'; ttl?: number }
  | { kind: 'handoff'; to: string; ttl?: number }
  | { kind: 'release' }
  | { kind: 'take' };

export interface TransitionContext {
  now: number;
  defaultTtl: number;
  /** The process named in the grant is proven dead. */
  processDied: boolean;
}

export type Change = { grant: LeaseGrant | null; raisesFence: boolean };
export type Transition = Change | { refusal: Refusal } | 'unchanged';

const refuse = (refusal: Refusal) => ({ refusal });
const changeTo = (grant: LeaseGrant | null): Change => ({ grant, raisesFence: true });

function live(
  holder: string,
  { ttl, process }: LeaseTerms,
  now: number,
  displaced: string | null = null,
): LeaseGrant {
  const deadline = isAgent(holder) ? now + ttl : null;
  return { holder, state: 'live', deadline, ttl, process, successor: null, displaced, token: null };
}

export function reservation(holder: string, token: string, terms: LeaseTerms, now: number): LeaseGrant {
  return { ...live(holder, terms, now), state: 'reserved', deadline: now + terms.ttl, token };
}

/** What `actor` asking for `move` does to a lease. Apply `lapse` first. */
export function transition(
  lease: LeaseState,
  actor: string,
  move: LeaseAction,
  at: TransitionContext,
): Transition {
  const { grant } = lease;
  if (move.kind === 'take') return isAgent(actor) ? refuse('not_allowed') : take(lease, at);
  if (move.kind === 'release' && !isAgent(actor)) return giveBack(lease, at);
  if (lease.unreconciled) return refuse('lease_unreconciled');

  if (move.kind === 'activate') {
    if (grant?.token !== move.token) return 'unchanged';
    return changeTo(move.keep && live(actor, move.keep, at.now));
  }
  if (grant?.state === 'reserved') return refuse('terminal_starting');

  const holds = grant?.holder === actor && grant.state === 'live';
  switch (move.kind) {
    case 'reserve':
      return !grant || holds ? changeTo(reservation(actor, move.token, move, at.now)) : refuse('lease_held');
    case 'acquire':
      if (holds) return renew(grant, move, at.now);
      if (grant && grant.successor !== actor) return refuse('lease_held');
      return changeTo(live(actor, { ttl: move.ttl ?? at.defaultTtl, process: move.process ?? null }, at.now));
    case 'renew':
      return holds ? renew(grant, move, at.now) : refuse('lease_lost');
    case 'handoff': {
      if (!holds) return refuse(grant ? 'lease_held' : 'lease_lost');
      const deadline = at.now + (move.ttl ?? (isAgent(actor) ? grant.ttl : at.defaultTtl));
      return changeTo({ ...grant, state: 'handoff', successor: move.to, deadline });
    }
    case 'release':
      if (!grant) return 'unchanged';
      return grant.holder === actor ? changeTo(null) : refuse('lease_held');
  }
}

function renew(grant: LeaseGrant, terms: Partial<LeaseTerms>, now: number): Transition {
  if (!isAgent(grant.holder)) return 'unchanged';
  const renewed = { ttl: terms.ttl ?? grant.ttl, process: terms.process ?? grant.process };
  return { grant: live(grant.holder, renewed, now), raisesFence: false };
}

function take({ grant, unreconciled }: LeaseState, { now, defaultTtl }: TransitionContext): Transition {
  if (!grant) return changeTo(live(PERSON, { ttl: defaultTtl, process: null }, now));
  if (grant.holder === PERSON && grant.state === 'live' && !unreconciled) return 'unchanged';
  return changeTo(live(PERSON, grant, now, isAgent(grant.holder) ? grant.holder : grant.displaced));
}

// The person's release also ends an agent's lease, which nothing else but time could.
function giveBack({ grant, unreconciled }: LeaseState, { now, processDied }: TransitionContext): Transition {
  if (!grant && !unreconciled) return 'unchanged';
  return changeTo(grant?.displaced && !processDied ? live(grant.displaced, grant, now) : null);
}

export type Expiry = Change & { action: 'expire' | 'rollback' | 'respawn'; detail?: string };

/** What time, a death or a respawn has done to a lease, whether or not tmux has noticed. */
export function dueExpiry(
  { grant, respawned }: LeaseState,
  { now, processDied }: TransitionContext,
): Expiry | null {
  if (!grant) return null;
  const personHoldsLive = !isAgent(grant.holder) && grant.state === 'live';
  if (respawned) return { action: 'respawn', ...changeTo(personHoldsLive ? grant : null) };
  if (personHoldsLive) return null;

  const isDue = grant.deadline !== null && grant.deadline <= now;
  // A holder often hands off because it is about to exit, so its death does not end the offer.
  if (grant.state === 'handoff') {
    return isDue
      ? { action: 'rollback', ...changeTo(live(grant.holder, grant, now, grant.displaced)) }
      : null;
  }
  if (processDied) return { action: 'expire', detail: 'its process ended', ...changeTo(null) };
  return isDue ? { action: 'expire', ...changeTo(null) } : null;
}

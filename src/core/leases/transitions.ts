import type { ProcessIdentity } from '../system/identity.js';
import { PERSON } from '../types.js';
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
  /** The grant's process is known to have exited. */
  processDied: boolean;
}

export type Change = { grant: LeaseGrant | null; raisesFence: boolean };
type Transition = Change | { refusal: Refusal } | 'unchanged';

const refuse = (refusal: Refusal) => ({ refusal });
const changeTo = (grant: LeaseGrant | null): Change => ({ grant, raisesFence: true });

function liveGrant(
  holder: string,
  { ttl, process }: LeaseTerms,
  now: number,
  displaced: string | null = null,
): LeaseGrant {
  const deadline = isAgent(holder) ? now + ttl : null;
  return { holder, state: 'live', deadline, ttl, process, successor: null, displaced, token: null };
}

export function reservation(holder: string, token: string, terms: LeaseTerms, now: number): LeaseGrant {
  return { ...liveGrant(holder, terms, now), state: 'reserved', deadline: now + terms.ttl, token };
}

/** Computes the effect of `actor` requesting `action`. Apply `dueExpiry` first. */
export function transition(
  lease: LeaseState,
  actor: string,
  action: LeaseAction,
  context: TransitionContext,
): Transition {
  const { grant } = lease;
  if (action.kind === 'take') return isAgent(actor) ? refuse('not_allowed') : take(lease, context);
  if (action.kind === 'release' && !isAgent(actor)) return releaseAsUser(lease, context);
  if (lease.unreconciled) return refuse('lease_unreconciled');

  if (action.kind === 'activate') {
    if (grant?.token !== action.token) return 'unchanged';
    return changeTo(action.keep && liveGrant(actor, action.keep, context.now));
  }
  if (grant?.state === 'reserved') return refuse('terminal_starting');

  const holds = grant?.holder === actor && grant.state === 'live';
  switch (action.kind) {
    case 'reserve':
      return !grant || holds
        ? changeTo(reservation(actor, action.token, action, context.now))
        : refuse('lease_held');
    case 'acquire':
      if (holds) return renew(grant, action, context.now);
      if (grant && grant.successor !== actor) return refuse('lease_held');
      return changeTo(
        liveGrant(
          actor,
          { ttl: action.ttl ?? context.defaultTtl, process: action.process ?? null },
          context.now,
        ),
      );
    case 'renew':
      return holds ? renew(grant, action, context.now) : refuse('lease_lost');
    case 'handoff': {
      if (!holds) return refuse(grant ? 'lease_held' : 'lease_lost');
      const deadline = context.now + (action.ttl ?? (isAgent(actor) ? grant.ttl : context.defaultTtl));
      return changeTo({ ...grant, state: 'handoff', successor: action.to, deadline });
    }
    case 'release':
      if (!grant) return 'unchanged';
      return grant.holder === actor ? changeTo(null) : refuse('lease_held');
  }
}

function renew(grant: LeaseGrant, terms: Partial<LeaseTerms>, now: number): Transition {
  if (!isAgent(grant.holder)) return 'unchanged';
  const renewed = { ttl: terms.ttl ?? grant.ttl, process: terms.process ?? grant.process };
  return { grant: liveGrant(grant.holder, renewed, now), raisesFence: false };
}

function take({ grant, unreconciled }: LeaseState, { now, defaultTtl }: TransitionContext): Transition {
  if (!grant) return changeTo(liveGrant(PERSON, { ttl: defaultTtl, process: null }, now));
  if (grant.holder === PERSON && grant.state === 'live' && !unreconciled) return 'unchanged';
  return changeTo(liveGrant(PERSON, grant, now, isAgent(grant.holder) ? grant.holder : grant.displaced));
}

// A release by the user also ends an agent's lease, which would otherwise last until it expires.
function releaseAsUser(
  { grant, unreconciled }: LeaseState,
  { now, processDied }: TransitionContext,
): Transition {
  if (!grant && !unreconciled) return 'unchanged';
  return changeTo(grant?.displaced && !processDied ? liveGrant(grant.displaced, grant, now) : null);
}

type Expiry = Change & { action: 'expire' | 'rollback' | 'respawn'; detail?: string };

/**
 * The change that is due to a passed deadline, a dead holder or a respawn, whether or not tmux has noticed.
 */
export function dueExpiry(
  { grant, respawned }: LeaseState,
  { now, processDied }: TransitionContext,
): Expiry | null {
  if (!grant) return null;
  const userHoldsLive = !isAgent(grant.holder) && grant.state === 'live';
  if (respawned) return { action: 'respawn', ...changeTo(userHoldsLive ? grant : null) };
  if (userHoldsLive) return null;

  const isDue = grant.deadline !== null && grant.deadline <= now;
  // A holder often hands off just before it exits, so its exit does not cancel the handoff.
  if (grant.state === 'handoff') {
    return isDue
      ? { action: 'rollback', ...changeTo(liveGrant(grant.holder, grant, now, grant.displaced)) }
      : null;
  }
  if (processDied) return { action: 'expire', detail: 'its process ended', ...changeTo(null) };
  return isDue ? { action: 'expire', ...changeTo(null) } : null;
}

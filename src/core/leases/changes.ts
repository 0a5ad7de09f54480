import type { Call, Context } from '../context.js';
import { recordLeaseChange } from '../events/record.js';
import { parseDuration } from '../format/duration.js';
import { appendEvent, requireJournal } from '../store/journal.js';
import { isProvenDead } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { nextFence, nextFenceWithoutStore } from './fences.js';
import type { GuardedTerminal } from './guarded.js';
import type { LeaseGrant } from './lease-state.js';
import { tooManyAttempts, refusal } from './refusals.js';
import {
  type Change,
  type TransitionContext,
  dueExpiry,
  type LeaseAction,
  transition,
} from './transitions.js';

export const MAX_ATTEMPTS = 50;
const STARTING_TIMEOUT_MS = 3000;

function transitionContext({ lease }: GuardedTerminal, defaultTtl = 0): TransitionContext {
  const process = lease.grant?.process;
  return { now: Date.now(), defaultTtl, processDied: process ? isProvenDead(process) : false };
}

/** A renewal is not an event. Nor is the end of the reservation that every launch makes, if it leaves no lease. */
function isLeaseEvent(before: LeaseGrant | null, { grant, raisesFence }: Change): boolean {
  if (before?.state === 'reserved' && !grant) return false;
  return raisesFence || before?.holder !== grant?.holder || before?.state !== grant?.state;
}

async function commit(
  context: Context,
  terminal: GuardedTerminal,
  { grant, raisesFence }: Change,
  [actor, action]: [string, string],
): Promise<boolean> {
  const { store } = context;
  const before = terminal.lease.grant;
  const next = () => (store.outage ? nextFenceWithoutStore(terminal) : nextFence(store, terminal.lease));
  const isApplied = await terminal.restamp(raisesFence ? next() : terminal.lease.fence, grant);
  if (!isApplied) return false;
  if (store.outage) await terminal.journalLater?.(actor, action);
  else if (isLeaseEvent(before, { grant, raisesFence }))
    recordLeaseChange(context, terminal, { actor, action, fence: terminal.lease.fence });
  return true;
}

/** Applies any pending expiry: a passed deadline, a dead holder, an unclaimed handoff or a respawned pane. */
export async function applyExpiry(context: Context, terminal: GuardedTerminal): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { grant } = terminal.lease;
    const expiry = dueExpiry(terminal.lease, transitionContext(terminal));
    if (!grant || !expiry) return;
    requireJournal(context.store);
    if (await commit(context, terminal, expiry, [grant.holder, expiry.action])) {
      const { action, detail } = expiry;
      const { address, lease } = terminal;
      appendEvent(context.store, {
        actor: grant.holder,
        action,
        terminal: address,
        outcome: 'ok',
        fence: lease.fence,
        detail,
      });
    } else {
      await terminal.refresh();
    }
  }
  throw tooManyAttempts(terminal, MAX_ATTEMPTS);
}

/** Polls a terminal until `isDone` returns true or the timeout expires. */
export async function waitUntil(
  call: Call,
  terminal: GuardedTerminal,
  timeoutMs: number,
  isDone: () => boolean,
): Promise<void> {
  if (isDone()) return;
  const poll = async () => {
    await terminal.refresh();
    await applyExpiry(call, terminal);
    return isDone();
  };
  await pollFor(poll, { timeoutMs, maxPauseMs: 100, signal: call.signal });
}

export function waitUntilStarted(call: Call, terminal: GuardedTerminal): Promise<void> {
  return waitUntil(call, terminal, STARTING_TIMEOUT_MS, () => terminal.lease.grant?.state !== 'reserved');
}

/** Applies the action, or throws if it is refused. Afterwards `terminal.lease` holds the new state. */
export async function changeLease(
  call: Call,
  terminal: GuardedTerminal,
  request: LeaseAction,
): Promise<void> {
  const defaultTtl = parseDuration(call.preferences().lease_ttl) ?? 0;
  if (request.kind === 'acquire') await waitUntilStarted(call, terminal);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    await applyExpiry(call, terminal);
    const step = transition(terminal.lease, call.actor, request, transitionContext(terminal, defaultTtl));
    const isDone =
      step === 'unchanged' ||
      'refusal' in step ||
      (await commit(call, terminal, step, [call.actor, request.kind]));
    if (isDone) {
      call.note({ fence: terminal.lease.fence || null });
      if (step !== 'unchanged' && 'refusal' in step) throw refusal(step.refusal, terminal, call.actor);
      return;
    }
    await terminal.refresh();
  }
  throw tooManyAttempts(terminal, MAX_ATTEMPTS);
}

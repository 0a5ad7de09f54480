import type { Call, Context } from '../context.js';
import { parseDuration } from '../format/duration.js';
import { appendEvent, requireJournal } from '../store/journal.js';
import { isProvenDead } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { nextFence, nextFenceWithoutStore } from './fences.js';
import type { Guarded } from './guarded.js';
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

function circumstances({ lease }: Guarded, defaultTtl = 0): TransitionContext {
  const process = lease.grant?.process;
  return { now: Date.now(), defaultTtl, processDied: process ? isProvenDead(process) : false };
}

async function commit(
  { store }: Context,
  terminal: Guarded,
  { grant: grant, raisesFence }: Change,
  [actor, action]: [string, string],
): Promise<boolean> {
  const next = () => (store.outage ? nextFenceWithoutStore(terminal) : nextFence(store, terminal.lease));
  const isMade = await terminal.restamp(raisesFence ? next() : terminal.lease.fence, grant);
  if (isMade && store.outage) await terminal.journalLater?.(actor, action);
  return isMade;
}

/** Ends or rolls back a lease whose time, holder or process has gone. */
export async function applyExpiry(context: Context, terminal: Guarded): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { grant: grant } = terminal.lease;
    const lapsed = dueExpiry(terminal.lease, circumstances(terminal));
    if (!grant || !lapsed) return;
    requireJournal(context.store);
    if (await commit(context, terminal, lapsed, [grant.holder, lapsed.action])) {
      const { action, detail } = lapsed;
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
  throw tooManyAttempts(terminal);
}

/** Watches a terminal until `isOver` holds or the time is up. */
export async function waitUntil(
  call: Call,
  terminal: Guarded,
  timeoutMs: number,
  isOver: () => boolean,
): Promise<void> {
  if (isOver()) return;
  const lookAgain = async () => {
    await terminal.refresh();
    await applyExpiry(call, terminal);
    return isOver();
  };
  await pollFor(lookAgain, { timeoutMs, maxPauseMs: 100, signal: call.signal });
}

export function waitUntilStarted(call: Call, terminal: Guarded): Promise<void> {
  return waitUntil(call, terminal, STARTING_TIMEOUT_MS, () => terminal.lease.grant?.state !== 'reserved');
}

/** Makes the move, or throws its refusal. Afterwards `terminal.lease` is what the move left. */
export async function changeLease(call: Call, terminal: Guarded, move: LeaseAction): Promise<void> {
  const defaultTtl = parseDuration(call.preferences().lease_ttl) ?? 0;
  if (move.kind === 'acquire') await waitUntilStarted(call, terminal);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    await applyExpiry(call, terminal);
    const step = transition(terminal.lease, call.actor, move, circumstances(terminal, defaultTtl));
    const isOver =
      step === 'unchanged' ||
      'refusal' in step ||
      (await commit(call, terminal, step, [call.actor, move.kind]));
    if (isOver) {
      call.note({ fence: terminal.lease.fence || null });
      if (step !== 'unchanged' && 'refusal' in step) throw refusal(step.refusal, terminal, call.actor);
      return;
    }
    await terminal.refresh();
  }
  throw tooManyAttempts(terminal);
}

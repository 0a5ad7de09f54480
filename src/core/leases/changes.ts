import type { Call, Context } from '../context.js';
import { parseDuration } from '../format/duration.js';
import { appendEvent, requireJournal } from '../store/journal.js';
import { isProvenDead } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { nextFence, nextFenceAlone } from './fences.js';
import type { Guarded } from './guarded.js';
import { keepsChanging, refusal } from './refusals.js';
import { type Change, type Circumstances, lapse, type Move, transition } from './transitions.js';

export const MAX_ATTEMPTS = 50;
const STARTING_PATIENCE_MS = 3000;

function circumstances({ lease }: Guarded, defaultTtl = 0): Circumstances {
  const process = lease.tenure?.process;
  return { now: Date.now(), defaultTtl, processDied: process ? isProvenDead(process) : false };
}

async function commit(
  { store }: Context,
  terminal: Guarded,
  { tenure, raisesFence }: Change,
  [actor, action]: [string, string],
): Promise<boolean> {
  const next = () => (store.outage ? nextFenceAlone(terminal) : nextFence(store, terminal.lease));
  const isMade = await terminal.restamp(raisesFence ? next() : terminal.lease.fence, tenure);
  if (isMade && store.outage) await terminal.journalLater?.(actor, action);
  return isMade;
}

/** Ends or rolls back a lease whose time, holder or process has gone. */
export async function settle(context: Context, terminal: Guarded): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const { tenure } = terminal.lease;
    const lapsed = lapse(terminal.lease, circumstances(terminal));
    if (!tenure || !lapsed) return;
    requireJournal(context.store);
    if (await commit(context, terminal, lapsed, [tenure.holder, lapsed.action])) {
      const { action, detail } = lapsed;
      const { address, lease } = terminal;
      appendEvent(context.store, {
        actor: tenure.holder,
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
  throw keepsChanging(terminal);
}

/** Watches a terminal until `isOver` holds or the time is up. */
export async function outwait(
  call: Call,
  terminal: Guarded,
  timeoutMs: number,
  isOver: () => boolean,
): Promise<void> {
  if (isOver()) return;
  const lookAgain = async () => {
    await terminal.refresh();
    await settle(call, terminal);
    return isOver();
  };
  await pollFor(lookAgain, { timeoutMs, maxPauseMs: 100, signal: call.signal });
}

export function outwaitStart(call: Call, terminal: Guarded): Promise<void> {
  return outwait(call, terminal, STARTING_PATIENCE_MS, () => terminal.lease.tenure?.state !== 'reserved');
}

/** Makes the move, or throws its refusal. Afterwards `terminal.lease` is what the move left. */
export async function changeLease(call: Call, terminal: Guarded, move: Move): Promise<void> {
  const defaultTtl = parseDuration(call.preferences().lease_ttl) ?? 0;
  if (move.kind === 'acquire') await outwaitStart(call, terminal);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    await settle(call, terminal);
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
  throw keepsChanging(terminal);
}

// Delivers queued prompts. Any number of processes may do so at once.
import type { Call } from '../../context.js';
import { asFailure, type ErrorCode } from '../../errors.js';
import { appendEvent, type Entry } from '../../store/journal.js';
import {
  type QueueEntry,
  queueEntries,
  readContent,
  removeEntry,
  setState,
} from '../../store/prompt-queue.js';
import type { ProcessIdentity } from '../../system/identity.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { isFree, sendIfFree, wasSubmitted } from '../../terminals/input/send-if-free.js';
import { terminalToChange } from '../resolve.js';
import type { Round } from '../round.js';
import { nextInQueue, type StoredPrompt } from './prompts.js';

/** Failures of the delivering process or its surroundings, after which a prompt that was not typed keeps waiting. */
const temporary: ErrorCode[] = [
  'tmux_unavailable',
  'store_unavailable',
  'processes_unavailable',
  'config_invalid',
  'cancelled',
];
const agentEnded: ErrorCode[] = ['terminal_exited', 'not_found', 'instance_mismatch'];

export function nextFor({ store }: Call, terminal: TerminalHandle, agent: ProcessIdentity) {
  return nextInQueue(queueEntries(store, agent), terminal.lease.grant?.holder, Date.now());
}

export function isNext(call: Call, terminal: TerminalHandle, { agent, id }: QueueEntry): boolean {
  const next = nextFor(call, terminal, agent);
  return typeof next === 'object' && next.id === id;
}

/** Nothing of the delivering caller's identity carries over, and cancelling it does not cut a delivery off. */
function callOfSender(call: Call, { actor, restrictions }: StoredPrompt, note: Call['note']): Call {
  const { env, cwd, paths, tmux, store, backend, preferences, userFile } = call;
  return {
    env,
    cwd,
    paths,
    tmux,
    store,
    backend,
    preferences,
    userFile,
    ...restrictions,
    actor,
    secrets: [],
    note,
  };
}

async function deliver(call: Call, waiting: QueueEntry, stored: StoredPrompt): Promise<void> {
  const { store } = call;
  const { text, actor, fence, terminal: target } = stored;
  const facts: Partial<Entry> = { length: Buffer.byteLength(text), detail: `queued prompt ${waiting.id}` };
  const sender = callOfSender(call, stored, (more) => Object.assign(facts, more));
  const journal = (outcome: string) =>
    appendEvent(store, { actor, action: 'send', terminal: target.address, fence: null, outcome, ...facts });
  let entry = waiting;
  const become = (state: QueueEntry['state'], detail?: string) => {
    const changed = setState(store, entry, state, detail);
    entry = changed ?? entry;
    return changed !== undefined;
  };
  const fail = (reason: string) => become('failed', reason) && journal(reason);

  const attempt = async () => {
    const { terminal } = await terminalToChange(sender, { target: target.paneId });
    return sendIfFree(sender, terminal, {
      text,
      fence,
      agent: waiting.agent,
      isNext: () => isNext(call, terminal, waiting),
      claim: () => become('sending'),
      unclaim: () => become('waiting'),
    });
  };
  const result = await attempt().catch((error: unknown) => {
    const { code } = asFailure(error);
    if (entry.state === 'sending') fail('interrupted');
    else if (!temporary.includes(code)) fail(agentEnded.includes(code) ? 'agent_ended' : code);
  });
  if (!result || 'obstacle' in result) return;
  if (wasSubmitted(result.outcome)) {
    removeEntry(store, entry);
    journal(result.outcome);
  } else fail('unconfirmed');
}

/** Delivers the next queued prompt of the agent in a terminal, if that agent is free. */
export async function deliverNext(
  call: Call,
  terminal: TerminalHandle,
  agent: ProcessIdentity,
): Promise<void> {
  const next = nextFor(call, terminal, agent);
  if (typeof next !== 'object' || next.state !== 'waiting') return;
  const stored = readContent<StoredPrompt>(call.store, next);
  if (stored) await deliver(call, next, stored);
}

/** Gives each agent that the round found free its next prompt. */
export async function deliverDuePrompts(call: Call, { described, seenAt }: Round): Promise<void> {
  const { store } = call;
  const waiting = queueEntries(store).filter(({ state, time }) => state === 'waiting' && time < seenAt);
  const oneForEachAgent = new Map(waiting.map((entry) => [entry.agent, entry]));
  await Promise.all(
    [...oneForEachAgent].map(async ([agent, entry]) => {
      const stored = readContent<StoredPrompt>(store, entry);
      if (!stored) return;
      const [terminal, seen] = [...described].find(([{ id }]) => id === stored.terminal.id) ?? [];
      if (terminal && seen) return isFree(seen.status) ? deliverNext(call, terminal, agent) : undefined;
      // An agent's process can outlive its terminal.
      for (const orphan of waiting.filter((other) => other.agent === agent))
        setState(store, orphan, 'failed', 'terminal_closed');
    }),
  );
}

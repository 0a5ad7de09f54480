// What a queued prompt holds, whose turn it is, and how prompts are listed.
import type { Context } from '../../context.js';
import { type QueueEntry, queueEntries, readContent, senderKey } from '../../store/prompt-queue.js';
import { readRecorded } from '../../store/recorded-statuses.js';
import type { Store } from '../../store/store.js';

export interface StoredPrompt {
  text: string;
  actor: string;
  queuedAt: string;
  terminal: { id: string; paneId: string; address: string };
  fence?: number;
  /** The sender's restrictions when it queued the prompt. */
  restrictions: Pick<Context, 'scope' | 'callersCeiling'>;
}

/** A prompt that waits for its agent, or that could not be delivered. */
export interface QueuedPrompt {
  id: string;
  terminal: string;
  actor: string;
  text: string;
  queuedAt: string;
  state: 'waiting' | 'sending' | 'failed';
  /** Why it failed, and whether the agent may have received it. Null unless it has failed. */
  reason: string | null;
}

const reasons: Record<string, string> = {
  agent_ended: 'The agent exited before the prompt could be sent.',
  terminal_closed: 'The terminal closed before the prompt could be sent.',
  interrupted: 'Its delivery was cut off. The agent may have received it, or it may be in the input box.',
  unconfirmed: 'It was typed, but the agent was not seen to accept it. It may be in the input box.',
  not_allowed: 'It was not sent, because its sender may no longer write to the terminal.',
  lease_lost: "It was not sent, because its sender's lease had ended.",
};

/** Text that was typed just before a failure may take this long to appear in the input box. */
export const AFTER_FAILURE_MS = 10_000;

const mayHaveTyped = ({ state, detail }: QueueEntry) =>
  state === 'failed' && (detail === 'interrupted' || detail === 'unconfirmed');

/**
 * Whose turn it is, among the entries of one agent. `'newcomer'` means that a prompt which is not queued may go. While
 * the terminal is leased, only the holder's entries count: the others wait for the lease, so the holder must not wait
 * for them.
 */
export function nextInQueue(
  entries: readonly QueueEntry[],
  holder: string | undefined,
  now: number,
): QueueEntry | 'newcomer' | 'nobody' {
  const isUnsettled = (entry: QueueEntry) =>
    entry.state === 'sending' || (mayHaveTyped(entry) && Math.abs(now - entry.time) < AFTER_FAILURE_MS);
  if (entries.some(isUnsettled)) return 'nobody';
  const mayGo = ({ state, sender }: QueueEntry) =>
    state !== 'failed' && (holder === undefined || sender === senderKey(holder));
  return entries.find(mayGo) ?? 'newcomer';
}

export function describePrompt(
  { id, state, detail }: QueueEntry,
  { terminal, actor, text, queuedAt }: StoredPrompt,
): QueuedPrompt {
  return {
    id,
    terminal: terminal.address,
    actor,
    text,
    queuedAt,
    state: state === 'failed' || state === 'sending' ? state : 'waiting',
    reason:
      state === 'failed' ? (reasons[detail] ?? `It was not sent, because of the error ${detail}.`) : null,
  };
}

export function storedPrompts(
  store: Store,
  isWanted: (entry: QueueEntry) => boolean = () => true,
): { entry: QueueEntry; stored: StoredPrompt }[] {
  return queueEntries(store)
    .filter((entry) => entry.state !== 'reserved' && isWanted(entry))
    .flatMap((entry) => {
      const stored = readContent<StoredPrompt>(store, entry);
      return stored ? [{ entry, stored }] : [];
    });
}

/** Every failed prompt of this tmux server, whatever the caller's scope. */
export function failedPrompts(store: Store): QueuedPrompt[] {
  return storedPrompts(store, ({ state }) => state === 'failed').map(({ entry, stored }) => ({
    ...describePrompt(entry, stored),
    // The terminal may have been renamed.
    terminal: readRecorded(store, stored.terminal.id)?.value.address ?? stored.terminal.address,
  }));
}

export function hasWaitingPrompts(store: Store): boolean {
  return queueEntries(store).some(({ state }) => state === 'waiting' || state === 'sending');
}

// Every write, key, signal and kill reaches a terminal through this gate.
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import { withLock } from '../store/queues.js';
import { admitWrite, type WriteRequest } from './admission.js';
import { MAX_ATTEMPTS, waitUntil, waitUntilStarted, applyExpiry } from './changes.js';
import type { GuardedTerminal, Input } from './guarded.js';
import { isAgent } from './lease-state.js';
import { tooManyAttempts, refusal, terminalExited } from './refusals.js';

type WriteOptions = Omit<WriteRequest, 'actor'>;

const BROWSING_TIMEOUT_MS = 1500;

/** Throws unless the caller may act on the terminal in its last observed state. */
async function admit(call: Call, terminal: GuardedTerminal, options: WriteOptions): Promise<void> {
  const check = () => admitWrite(terminal.lease, { actor: call.actor, ...options }, terminal.activity);
  await applyExpiry(call, terminal);
  if (check() === 'terminal_starting') await waitUntilStarted(call, terminal);
  if (check() === 'person_typing')
    await waitUntil(call, terminal, BROWSING_TIMEOUT_MS, () => !terminal.activity.browsing);

  call.note({ fence: terminal.lease.grant ? terminal.lease.fence : null });
  terminal.checkBeforeWrite?.();
  const verdict = check();
  if (verdict !== 'admitted') throw refusal(verdict, terminal, call.actor);
  if (options.kills) return;
  if (terminal.exited) throw terminalExited(terminal);
  if (terminal.muted) {
    throw new LeasemuxError(
      'not_allowed',
      `Input to ${terminal.address} is disabled in tmux.`,
      isAgent(call.actor)
        ? 'Ask the user to enable it.'
        : `Enable it with tmux select-pane -e, or take the terminal. Run: lmx lease take ${shellWord(terminal.address)}`,
    );
  }
}

/**
 * Checks access, then runs `act`. If `act` returns false because a terminal changed in between, refreshes and
 * retries.
 */
export async function throughGate(
  call: Call,
  terminals: readonly [GuardedTerminal, ...GuardedTerminal[]],
  options: WriteOptions,
  act: () => Promise<boolean>,
): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    for (const terminal of terminals) await admit(call, terminal, options);
    if (await act()) return;
    for (const terminal of terminals) await terminal.refresh();
  }
  throw tooManyAttempts(terminals[0], MAX_ATTEMPTS);
}

export type Write = (input: Input) => Promise<void>;

/**
 * Runs `steps` while holding the terminal's write lock. Every write must reach the same process, under the
 * same fence, as the first. If it fails partway, the error's `typed` detail is the number of bytes already
 * typed.
 */
export async function asWriter<T>(
  call: Call,
  terminal: GuardedTerminal,
  options: WriteOptions,
  steps: (write: Write) => Promise<T>,
): Promise<T> {
  // Also checked before taking the lock, so that a caller that must wait or is refused blocks no other
  // writer.
  await admit(call, terminal, options);
  let firstWrite: { fence: number; pid: number } | undefined;
  let typed = 0;

  const write: Write = async (input) => {
    const fence = options.fence ?? (firstWrite && terminal.lease.grant ? firstWrite.fence : undefined);
    await throughGate(call, [terminal], { ...options, fence }, () => {
      const { lease, pid } = terminal;
      if (firstWrite && (firstWrite.fence !== lease.fence || firstWrite.pid !== pid))
        throw refusal('lease_lost', terminal, call.actor);
      const { grant } = lease;
      const renews = grant?.state === 'live' && grant.deadline !== null;
      return terminal.write(input, renews ? Date.now() + grant.ttl : null);
    });
    firstWrite ??= { fence: terminal.lease.fence, pid: terminal.pid };
    typed = input.text && input.keys?.includes('Enter') ? 0 : typed + Buffer.byteLength(input.text ?? '');
  };

  return withLock(call, `write ${terminal.id}`, async (waited) => {
    if (waited) await terminal.refresh();
    try {
      return await steps(write);
    } catch (error) {
      if (typed === 0 || !isFailure(error)) throw error;
      const message = `${error.message} The text (${typed} bytes) was typed before that.`;
      throw new LeasemuxError(error.code, message, error.hint, { ...error.details, typed });
    }
  });
}

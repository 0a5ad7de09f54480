// The one place through which every byte, key, signal and kill reaches a terminal.
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { withLock } from '../store/queues.js';
import { shellWord } from '../format/text.js';
import { admitWrite, type WriteRequest } from './admission.js';
import { MAX_ATTEMPTS, waitUntil, waitUntilStarted, applyExpiry } from './changes.js';
import type { Guarded, Input } from './guarded.js';
import { tooManyAttempts, refusal, terminalExited } from './refusals.js';

export type WriteOptions = Omit<WriteRequest, 'actor'>;

const BROWSING_TIMEOUT_MS = 1500;

/** Throws the refusal, unless the caller may act on the terminal as it was last seen. */
async function admit(call: Call, terminal: Guarded, pass: WriteOptions): Promise<void> {
  const judge = () => admitWrite(terminal.lease, { actor: call.actor, ...pass }, terminal.activity);
  await applyExpiry(call, terminal);
  if (judge() === 'terminal_starting') await waitUntilStarted(call, terminal);
  if (judge() === 'person_typing')
    await waitUntil(call, terminal, BROWSING_TIMEOUT_MS, () => !terminal.activity.browsing);

  call.note({ fence: terminal.lease.grant ? terminal.lease.fence : null });
  terminal.checkBeforeWrite?.();
  const verdict = judge();
  if (verdict !== 'admitted') throw refusal(verdict, terminal, call.actor);
  if (pass.kills) return;
  if (terminal.exited) throw terminalExited(terminal);
  if (terminal.muted) {
    throw new LeasemuxError(
      'not_allowed',
      `Input to ${terminal.address} was switched off in tmux.`,
      `The person switches it on with: tmux select-pane -e, or lmx lease take ${shellWord(terminal.address)}`,
    );
  }
}

/** Admits, then tries the guarded `act`. Whenever the terminals have changed in between, judges them anew. */
export async function throughGate(
  call: Call,
  terminals: readonly [Guarded, ...Guarded[]],
  pass: WriteOptions,
  act: () => Promise<boolean>,
): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    for (const terminal of terminals) await admit(call, terminal, pass);
    if (await act()) return;
    for (const terminal of terminals) await terminal.refresh();
  }
  throw tooManyAttempts(terminals[0]);
}

export type Write = (input: Input) => Promise<void>;

/**
 * Runs `steps` as the terminal's only writer. All its writes go to the process, and under the fence,
 * that the first one did. If it is cut off, the error says how many bytes were `typed`.
 */
export async function asWriter<T>(
  call: Call,
  terminal: Guarded,
  pass: WriteOptions,
  steps: (write: Write) => Promise<T>,
): Promise<T> {
  // Before the lock too, so that a caller who must wait or be refused holds nobody up.
  await admit(call, terminal, pass);
  let begun: { fence: number; pid: number } | undefined;
  let typed = 0;

  const write: Write = async (input) => {
    const fence = pass.fence ?? (begun && terminal.lease.grant ? begun.fence : undefined);
    await throughGate(call, [terminal], { ...pass, fence }, () => {
      const { lease, pid } = terminal;
      if (begun && (begun.fence !== lease.fence || begun.pid !== pid))
        throw refusal('lease_lost', terminal, call.actor);
      const { grant: grant } = lease;
      const renews = grant?.state === 'live' && grant.deadline !== null;
      return terminal.write(input, renews ? Date.now() + grant.ttl : null);
    });
    begun ??= { fence: terminal.lease.fence, pid: terminal.pid };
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

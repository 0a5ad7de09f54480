import type { Call } from '../context.js';
import { asFailure, exitStatuses, LeasemuxError } from '../errors.js';
import { redact } from '../redact.js';
import { type Answer, claimOperationId, removeOperationId, saveAnswer } from '../store/operation-ids.js';
import { hashHex } from '../system/digest.js';
import { isProvenDead } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import type { Handler } from './definition.js';

/**
 * How long a retry waits for the first attempt, on top of any explicit timeouts. It exceeds `run`'s default.
 */
const FIRST_ATTEMPT_TIMEOUT_MS = 11 * 60_000;

interface Attempt<Input> {
  id: string;
  name: string;
  handler: Handler<Input, object>;
  input: Input;
}

/** Runs an operation once for its id, and returns the first result to every retry. */
export async function runOnce<Input>(
  call: Call,
  { id, name, handler, input }: Attempt<Input>,
): Promise<object> {
  const fingerprints = await fingerprintsOf(call, { id, name, handler, input });
  const claim = await claimOrAwaitAnswer(call, id, fingerprints, retryTimeoutFor(input));
  if (claim !== 'first') {
    call.note({ outcome: 'replayed' });
    if ('error' in claim) throw LeasemuxError.fromJSON(claim.error).with({ replayed: true });
    return { ...(handler.replay ? await handler.replay(call, claim.result) : claim.result), replayed: true };
  }
  try {
    const result = await handler(call, input);
    saveAnswer(call.store, id, redact({ result: handler.toStore?.(result) ?? result }, call.secrets));
    return result;
  } catch (error) {
    const failure = asFailure(error);
    if (isRefusal(failure, name)) removeOperationId(call.store, id);
    else saveAnswer(call.store, id, redact({ error: failure.toJSON() }, call.secrets));
    throw failure;
  }
}

/** The fingerprint to store, then any other that an earlier attempt with this input may have stored. */
async function fingerprintsOf<Input>(
  call: Call,
  { name, handler, input }: Attempt<Input>,
): Promise<[string, ...string[]]> {
  const hashOf = (given: Input) =>
    hashHex(
      JSON.stringify([name, call.actor, handler.identity?.(call, given) ?? defaultIdentity(call, given)]),
      64,
    );
  if (!handler.isPrivate) return [hashOf(input)];
  // A password prompt has usually gone by the time of a retry.
  const withoutText = hashOf({ ...input, text: null, keys: null });
  return (await handler.isPrivate(call, input)) ? [withoutText, hashOf(input)] : [hashOf(input), withoutText];
}

// A target such as `:shell` depends on the current directory.
function defaultIdentity({ cwd }: Call, input: unknown): unknown {
  const { target } = input as { target?: string };
  return target?.startsWith(':') ? [input, cwd] : input;
}

function retryTimeoutFor(input: unknown): number {
  const { timeout = 0, wait = 0 } = input as { timeout?: number; wait?: number };
  return FIRST_ATTEMPT_TIMEOUT_MS + timeout + wait;
}

/** A refused operation had no effect, so a retry may run it again. */
function isRefusal({ code, details }: LeasemuxError, operation: string): boolean {
  const didNothing =
    [2, 3, 4].includes(exitStatuses[code]) || (code === 'cancelled' && operation === 'lease.acquire');
  return didNothing && details.typed === undefined;
}

async function claimOrAwaitAnswer(
  call: Call,
  id: string,
  fingerprints: [string, ...string[]],
  timeoutMs: number,
): Promise<Answer | 'first'> {
  const [fingerprint] = fingerprints;
  const unknown = (why: string, hint: string) =>
    new LeasemuxError('outcome_unknown', `The first attempt of operation "${id}" ${why}.`, hint, {
      operationId: id,
    });
  const tryClaim = () => {
    const earlier = claimOperationId(call.store, id, fingerprint);
    if (!earlier) return 'first';
    if (!fingerprints.includes(earlier.fingerprint)) {
      throw new LeasemuxError(
        'operation_conflict',
        `The operation id "${id}" was already used with different arguments.`,
        'Use a new id.',
      );
    }
    if (earlier.answer || !isProvenDead(earlier.process)) return earlier.answer;
    // The process may have saved its answer just before it exited.
    const last = claimOperationId(call.store, id, fingerprint);
    if (last && !last.answer && last.process === earlier.process)
      throw unknown('was interrupted', 'Check what it did. To repeat it, use a new id.');
    return last ? last.answer : 'first';
  };
  const claim = await pollFor(tryClaim, { timeoutMs, maxPauseMs: 200, signal: call.signal });
  if (!claim) throw unknown('is still running', 'Retry later with the same id.');
  return claim;
}

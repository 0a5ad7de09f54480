import type { Call } from '../context.js';
import { asFailure, exitStatuses, LeasemuxError } from '../errors.js';
import { redact } from '../redact.js';
import { type Answer, claimOperationId, removeOperationId, saveAnswer } from '../store/operation-ids.js';
import { hashHex } from '../system/digest.js';
import { isProvenDead } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import type { Handler } from './definition.js';

/** Beyond the time that the operation itself may wait. A run's own is 10 minutes unless it says otherwise. */
const FIRST_ATTEMPT_TIMEOUT_MS = 11 * 60_000;

interface Attempt<Input> {
  id: string;
  name: string;
  handler: Handler<Input, object>;
  input: Input;
}

/** Runs an operation once for its id, and gives every retry the first answer. */
export async function runOnce<Input>(
  call: Call,
  { id, name, handler, input }: Attempt<Input>,
): Promise<object> {
  const identity = handler.identity?.(call, input) ?? defaultIdentity(call, input);
  const turn = await awaitTurn(
    call,
    id,
    hashHex(JSON.stringify([name, call.actor, identity]), 64),
    patienceFor(input),
  );
  if (turn !== 'first') {
    call.note({ outcome: 'replayed' });
    if ('error' in turn) throw LeasemuxError.fromJSON(turn.error).with({ replayed: true });
    return { ...(handler.replay ? await handler.replay(call, turn.result) : turn.result), replayed: true };
  }
  try {
    const result = await handler(call, input);
    saveAnswer(call.store, id, redact({ result }, call.secrets));
    return result;
  } catch (error) {
    const failure = asFailure(error);
    if (isRefusal(failure, name)) removeOperationId(call.store, id);
    else saveAnswer(call.store, id, redact({ error: failure.toJSON() }, call.secrets));
    throw failure;
  }
}

// `:shell` names another terminal in another directory.
function defaultIdentity({ cwd }: Call, input: unknown): unknown {
  const { target } = input as { target?: string };
  return target?.startsWith(':') ? [input, cwd] : input;
}

function patienceFor(input: unknown): number {
  const { timeout = 0, wait = 0 } = input as { timeout?: number; wait?: number };
  return FIRST_ATTEMPT_TIMEOUT_MS + timeout + wait;
}

/** A refusal did nothing, so a retry may try again. */
function isRefusal({ code, details }: LeasemuxError, operation: string): boolean {
  const didNothing =
    [2, 3, 4].includes(exitStatuses[code]) || (code === 'cancelled' && operation === 'lease.acquire');
  return didNothing && details.typed === undefined;
}

async function awaitTurn(
  call: Call,
  id: string,
  fingerprint: string,
  timeoutMs: number,
): Promise<Answer | 'first'> {
  const unknown = (why: string, hint: string) =>
    new LeasemuxError('outcome_unknown', `The first try of operation "${id}" ${why}.`, hint, {
      operationId: id,
    });
  const look = () => {
    const earlier = claimOperationId(call.store, id, fingerprint);
    if (!earlier) return 'first';
    if (earlier.fingerprint !== fingerprint) {
      throw new LeasemuxError(
        'operation_conflict',
        `The operation id "${id}" was used with other arguments.`,
        'Use a new id.',
      );
    }
    if (earlier.answer || !isProvenDead(earlier.process)) return earlier.answer;
    // It may have answered just before it exited.
    const last = claimOperationId(call.store, id, fingerprint);
    if (last && !last.answer && last.process === earlier.process)
      throw unknown('was cut off', 'Look at what it did, and use a new id to do it again.');
    return last ? last.answer : 'first';
  };
  const turn = await pollFor(look, { timeoutMs, maxPauseMs: 200, signal: call.signal });
  if (!turn) throw unknown('is still running', 'Ask again later, with the same id.');
  return turn;
}

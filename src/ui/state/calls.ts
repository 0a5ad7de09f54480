// Starts an operation from the reducer, and decides what becomes of the keys that arrive meanwhile.
import type { Input, OperationName, Result } from '../../core/operations/table.js';
import type { Press } from './key.js';
import {
  browsing,
  type Effect,
  type Outcome,
  type Request,
  type State,
  type Step,
  step,
  type Update,
  withNotice,
} from './model.js';
import { afterDroppedKeys } from './typing.js';

/** Discards keys that were typed ahead during a call that failed or was interrupted, and says so. */
export function dropKeys(state: State, keys: readonly Press[]): State {
  if (keys.length === 0) return state;
  const text = `${state.notice?.text ?? ''} The keys you pressed while waiting were ignored.`.trim();
  return withNotice(
    { ...state, typing: afterDroppedKeys(state.typing, state.clock) },
    text,
    state.notice?.tone,
  );
}

/** Calls an operation that changes nothing, without making keys wait for it. */
export function queryEffect<Name extends OperationName>(
  request: { name: Name; input: Input<Name>; host?: string },
  done: (state: State, outcome: Outcome<Result<Name>>) => Step,
): Effect {
  return {
    kind: 'query',
    request: request as Request,
    done: (outcome) => (state) => done(state, outcome as Outcome<Result<Name>>),
  };
}

export type CallEffect = Extract<Effect, { kind: 'call' }>;

/** Starts the call, and queues later keys until it has finished. If it succeeds, `next` runs before them. */
export function callAndWait(
  state: State,
  label: string,
  call: Omit<CallEffect, 'kind'>,
  next?: Update,
): Step {
  // Keys wait for a remote call only if it will move the cursor or open a mode.
  const mayWait =
    next !== undefined ||
    call.request.host === undefined ||
    ['open', 'launch', 'worktree.add'].includes(call.request.name);
  if (!mayWait) return step(browsing(state), { kind: 'call', ...call });
  return step(
    { ...state, mode: { kind: 'busy', label, request: call.request, queued: [], next } },
    { kind: 'call', ...call },
  );
}

/** Makes a query whose result opens a question. Keys typed meanwhile are dropped, so that none answers it. */
export function askAndWait<Name extends OperationName>(
  state: State,
  label: string,
  request: { name: Name; input: Input<Name>; host?: string },
  next: (state: State, result: Result<Name>) => Step,
  failed = (later: State, error: string) => step(withNotice(later, error, 'error')),
): Step {
  return step(
    { ...state, mode: { kind: 'busy', label, request: request as Request, queued: [] } },
    queryEffect(request, (later, { result, error }) => {
      const { mode } = later;
      if (mode.kind !== 'busy' || mode.request !== request) return step(later);
      const ready = browsing(later);
      const done = result ? next(ready, result) : failed(ready, error ?? '');
      return { ...done, state: dropKeys(done.state, mode.queued) };
    }),
  );
}

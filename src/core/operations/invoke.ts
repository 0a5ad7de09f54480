import type { Call, Context } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { reviveWatcher } from '../events/ensure-watcher.js';
import { isAgent } from '../leases/lease-state.js';
import { redact } from '../redact.js';
import { appendEvent, type Entry, requireJournal } from '../store/journal.js';
import { NullStore, storeFailureOf } from '../store/unavailable.js';
import type { CallOptions, Operation } from './definition.js';
import { operationNamed } from './table.js';
import { checkNameLength, validate } from './validate.js';

export function requireOperation(name: string): Operation {
  const found = operationNamed(name);
  if (found) return found;
  throw new LeasemuxError('bad_input', `There is no operation "${name}".`, 'Run: lmx --help');
}

function worksWithoutStore({ withoutStore }: Operation, call: Call, input: Record<string, unknown>): boolean {
  // An agent's scope cannot be checked without the store's records.
  if (call.scope) return false;
  if (typeof withoutStore === 'function') return withoutStore(input);
  return withoutStore === 'anyone' || (withoutStore === 'user' && !isAgent(call.actor));
}

function withWarning(result: object, { message, hint }: LeasemuxError): object {
  const { warnings = [] } = result as { warnings?: string[] };
  return { ...result, warnings: [...warnings, `${message} ${hint}`] };
}

/** Validates, authorises, runs and journals one operation. */
export async function invoke(
  context: Context,
  actor: string,
  name: string,
  given: unknown,
  options: CallOptions,
): Promise<object> {
  const definition = requireOperation(name);
  const input = validate(name, definition, given);
  const entry: Partial<Entry> = { terminal: typeof input.target === 'string' ? input.target : null };
  const call: Call = {
    ...context,
    actor,
    secrets: [],
    signal: options.signal,
    onBegun: options.onBegun,
    onProgress: options.onProgress,
    onPartial: (part) => options.onPartial?.(isAgent(actor) ? redact(part, call.secrets) : part),
    note: (facts) => Object.assign(entry, facts),
  };
  const id = options.operationId;
  checkNameLength('--operation-id', id);

  const run = async (): Promise<object> => {
    if (definition.callers === 'user' && isAgent(actor)) {
      throw new LeasemuxError(
        'not_allowed',
        `Only the user may run "${name.replace('.', ' ')}", and the caller is the agent ${actor}.`,
        'Ask the user to do it.',
      );
    }
    const handler = await definition.load();
    if (definition.effect === 'change') requireJournal(call.store, definition.locksFirst && 'glance');
    else if (worksWithoutStore(definition, call, input)) call.store.requireFreeSpace();
    if (id === undefined || definition.effect === 'read') return handler(call, input);
    if (id === '')
      throw new LeasemuxError('bad_input', 'The operation id is empty.', 'Use any unique string.');
    return (await import('./replay.js')).runOnce(call, { id, name, handler, input });
  };
  const retryWithoutStore = async (error: unknown): Promise<object> => {
    const outage = storeFailureOf(context.store, error);
    // Never repeat a change that got as far as its fence, or one whose operation id cannot be looked up.
    const mayRepeat = definition.effect === 'read' || (id === undefined && entry.fence === undefined);
    if (!outage || !mayRepeat || !worksWithoutStore(definition, call, input)) throw outage ?? error;
    call.store = new NullStore(context.store, outage);
    return withWarning(await run(), outage);
  };
  /** Returns a journal error instead of throwing it, so that it does not hide the operation's result. */
  const journal = (outcome: string): LeasemuxError | undefined => {
    if (definition.effect === 'read') return undefined;
    const event = {
      actor,
      action: name.replace('lease.', ''),
      terminal: null,
      fence: null,
      outcome,
      ...entry,
    };
    try {
      appendEvent(call.store, redact(event, call.secrets));
      return undefined;
    } catch (error) {
      return asFailure(error);
    }
  };

  context.store.dropIfStale();
  const handled = await run()
    .catch(retryWithoutStore)
    .catch((error: unknown) => {
      // During a store outage, the missing item may exist in the unreadable records.
      const failure = (isFailure(error, 'not_found') && call.store.outage) || asFailure(error);
      if (failure.code !== 'store_unavailable') journal(failure.code);
      throw call.secrets.length > 0
        ? LeasemuxError.fromJSON(redact(failure.toJSON(), call.secrets))
        : failure;
    });
  if (name !== 'watcher') reviveWatcher(call);
  const { outcome, reason } = handled as { outcome?: string; reason?: string };
  const journalError = definition.isRoutine?.(input) ? undefined : journal(outcome ?? reason ?? 'ok');
  const result = journalError ? withWarning(handled, journalError) : handled;
  return isAgent(actor) ? redact(result, call.secrets) : result;
}

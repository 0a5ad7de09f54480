import type { Call, Context } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { isAgent } from '../leases/lease-state.js';
import { appendEvent, type Entry } from '../store/journal.js';
import { type Operation, schemaOf } from './definition.js';
import { operations } from './table.js';

export interface CallOptions {
  /** A retry with the same id does nothing, and gets the first answer. */
  operationId?: string;
  signal?: AbortSignal;
}

function lookUp(name: string): Operation {
  if (Object.hasOwn(operations, name)) return operations[name as keyof typeof operations] as unknown as Operation;
  throw new LeasemuxError('bad_input', `There is no operation "${name}".`, 'See: lmx --help');
}

function validate(name: string, { parameters }: Operation, input: unknown): Record<string, unknown> {
  const parsed = schemaOf(parameters).safeParse(input ?? {});
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const key = String(issue?.path[0] ?? 'The input');
  const label = parameters[key]?.cli?.match(/--[\w-]+/)?.[0] ?? key;
  const isMissing = issue?.path.length === 1 && (input as Record<string, unknown>)[key] === undefined;
  const problem =
    issue?.code === 'unrecognized_keys'
      ? `${name} takes no "${issue.keys.join('", "')}"`
      : `${label} ${isMissing ? 'is required' : (issue?.message ?? 'is invalid')}`;
  throw new LeasemuxError('bad_input', `${problem}.`, `See: lmx ${name.replace('.', ' ')} --help`);
}

/** Validates, authorises, runs and journals one operation. */
export async function invoke(context: Context, actor: string, name: string, given: unknown, options: CallOptions): Promise<object> {
  const definition = lookUp(name);
  const input = validate(name, definition, given);
  const entry: Partial<Entry> = { terminal: typeof input.target === 'string' ? input.target : null };
  const call: Call = { ...context, actor, signal: options.signal, note: (facts) => Object.assign(entry, facts) };

  const run = async (): Promise<object> => {
    if (definition.callers === 'person' && isAgent(actor)) {
      throw new LeasemuxError('not_allowed', `Only the person may ${name.replace('.', ' ')}, and this call is the agent ${actor}'s.`, 'Ask the person to do it.');
    }
    const handler = await definition.load();
    const id = options.operationId;
    if (id === undefined || definition.effect === 'look') return handler(call, input);
    if (id === '') throw new LeasemuxError('bad_input', 'The operation id is empty.', 'Give any unique text.');
    return (await import('./replay.js')).runOnce(call, { id, name, handler, input });
  };
  if (definition.effect === 'look') return run();

  const journal = (outcome: string) =>
    appendEvent(context.store, { actor, action: name.replace('lease.', ''), terminal: null, fence: null, outcome, ...entry });
  const result = await run().catch((error: unknown) => {
    const failure = asFailure(error);
    if (failure.code !== 'store_unavailable') journal(failure.code);
    throw failure;
  });
  journal('outcome' in result ? String(result.outcome) : 'ok');
  return result;
}

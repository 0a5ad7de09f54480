import type { Call, Context } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { isAgent } from '../leases/lease-state.js';
import { conceal } from '../secrets.js';
import { appendEvent, type Entry } from '../store/journal.js';
import type { Operation } from './definition.js';
import { operations } from './table.js';

export interface CallOptions {
  /** A retry with the same id does nothing, and gets the first answer. */
  operationId?: string;
  signal?: AbortSignal;
  /** Called when a run has typed its command. */
  onBegun?(): void;
  /** Called as an operation of several steps begins each. */
  onProgress?(text: string): void;
}

export function lookUp(name: string): Operation {
  if (Object.hasOwn(operations, name))
    return operations[name as keyof typeof operations] as unknown as Operation;
  throw new LeasemuxError('bad_input', `There is no operation "${name}".`, 'See: lmx --help');
}

function validate(name: string, { parameters }: Operation, input: unknown): Record<string, unknown> {
  const badInput = (problem: string) =>
    new LeasemuxError('bad_input', problem, `See: lmx ${name.replace('.', ' ')} --help`);
  const given = { ...(input as Record<string, unknown>) };
  const stray = Object.keys(given).find((key) => !Object.hasOwn(parameters, key));
  if (stray !== undefined) throw badInput(`${name} takes no "${stray}".`);

  const entries = Object.entries(parameters).flatMap(
    ([key, { cli, kind, required }]): [string, unknown][] => {
      const isAbsent = given[key] === undefined || given[key] === null;
      if (isAbsent && !required) return [];
      const value = kind.parse(given[key]);
      if (value !== undefined) return [[key, value]];
      throw badInput(
        `${cli?.match(/--[\w-]+/)?.[0] ?? key} ${isAbsent ? 'is required' : `must be ${kind.expected}`}.`,
      );
    },
  );
  return Object.fromEntries(entries);
}

/** Validates, authorises, runs and journals one operation. */
export async function invoke(
  context: Context,
  actor: string,
  name: string,
  given: unknown,
  options: CallOptions,
): Promise<object> {
  const definition = lookUp(name);
  const input = validate(name, definition, given);
  const entry: Partial<Entry> = { terminal: typeof input.target === 'string' ? input.target : null };
  const call: Call = {
    ...context,
    actor,
    secrets: [],
    signal: options.signal,
    onBegun: options.onBegun,
    onProgress: options.onProgress,
    note: (facts) => Object.assign(entry, facts),
  };

  const run = async (): Promise<object> => {
    if (definition.callers === 'person' && isAgent(actor)) {
      throw new LeasemuxError(
        'not_allowed',
        `Only the person may ${name.replace('.', ' ')}, and this call is the agent ${actor}'s.`,
        'Ask the person to do it.',
      );
    }
    const handler = await definition.load();
    const id = options.operationId;
    if (id === undefined || definition.effect === 'look') return handler(call, input);
    if (id === '')
      throw new LeasemuxError('bad_input', 'The operation id is empty.', 'Give any unique text.');
    return (await import('./replay.js')).runOnce(call, { id, name, handler, input });
  };
  const journal = (outcome: string) => {
    if (definition.effect === 'look') return;
    const event = {
      actor,
      action: name.replace('lease.', ''),
      terminal: null,
      fence: null,
      outcome,
      ...entry,
    };
    appendEvent(context.store, conceal(event, call.secrets));
  };
  const result = await run().catch((error: unknown) => {
    const failure = asFailure(error);
    if (failure.code !== 'store_unavailable') journal(failure.code);
    throw call.secrets.length > 0 ? LeasemuxError.fromJSON(conceal(failure.toJSON(), call.secrets)) : failure;
  });
  const { outcome, reason } = result as { outcome?: string; reason?: string };
  journal(outcome ?? reason ?? 'ok');
  return isAgent(actor) ? conceal(result, call.secrets) : result;
}

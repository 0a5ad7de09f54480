import { LeasemuxError } from '../errors.js';
import { formatBytes, limits } from '../limits.js';
import type { Operation } from './definition.js';

/** Names are limited because even an unknown one is repeated in messages and stored in the journal. */
export function checkNameLength(label: string, name: unknown): void {
  if (typeof name !== 'string' || Buffer.byteLength(name) <= limits.nameBytes) return;
  throw new LeasemuxError(
    'too_large',
    `${label} is over the limit of ${formatBytes(limits.nameBytes)}.`,
    'Use a shorter value.',
  );
}

export function validate(name: string, { parameters }: Operation, input: unknown): Record<string, unknown> {
  const badInput = (problem: string) =>
    new LeasemuxError('bad_input', problem, `Run: lmx ${name.replace('.', ' ')} --help`);
  // Spreading a string would turn each character into a key.
  if (typeof (input ?? {}) !== 'object') throw badInput(`The input of ${name} must be an object.`);
  const given = { ...(input as Record<string, unknown>) };
  const unknownKey = Object.keys(given).find((key) => !Object.hasOwn(parameters, key));
  if (unknownKey !== undefined) throw badInput(`${name} has no parameter "${unknownKey}".`);

  const entries = Object.entries(parameters).flatMap(
    ([key, { cli, kind, required, isFreeText }]): [string, unknown][] => {
      const isAbsent = given[key] === undefined || given[key] === null;
      if (isAbsent && !required) return [];
      const label = cli?.match(/--[\w-]+/)?.[0] ?? key;
      if (!isFreeText) checkNameLength(label, given[key]);
      const value = kind.parse(given[key]);
      if (value !== undefined) return [[key, value]];
      throw badInput(`${label} ${isAbsent ? 'is required' : `must be ${kind.expected}`}.`);
    },
  );
  return Object.fromEntries(entries);
}

// Each schema takes the value itself, and also the text that a command line has for it.
import * as z from 'zod/mini';
import { parseDuration } from '../duration.js';
import { actorPattern } from '../leases/lease-state.js';

export const text = z.string('must be text');
/** Text that can be an argument of a process. */
export const word = text.check(z.refine((value) => !value.includes('\0'), 'must not hold a NUL character'));
export const name = word.check(z.minLength(1, 'must not be empty'));
export const toggle = z.optional(z.boolean('must be true or false'));
export const actor = text.check(z.regex(actorPattern, 'must be a name of letters, digits and _ . : @ + -'));

function numeric(expected: string, fromText: (value: string) => number | null, min: number, max: number) {
  return z.pipe(
    z.pipe(
      z.union([z.number(), z.string()], expected),
      z.transform((value) => (typeof value === 'string' ? (fromText(value) ?? NaN) : value)),
    ),
    z.number(expected).check(z.refine((value) => Number.isInteger(value) && value >= min && value <= max, expected)),
  );
}

const YEAR_MS = 365 * 86_400_000;

export const count = numeric('must be a whole number', (value) => (/^\d+$/.test(value) ? Number(value) : null), 0, 2 ** 53);
/** A number is milliseconds. */
export const duration = numeric('must be a duration such as 500ms, 30s, 5m or 2h', parseDuration, 0, 100 * YEAR_MS);
export const timeToLive = numeric('must be a duration such as 30s or 5m, above zero and within a year', parseDuration, 1, YEAR_MS);

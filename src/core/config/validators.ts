// Validators for operation parameters and preferences. Each accepts a typed value or its command-line text.
// zod is not used, because loading it would add a tenth to the run time of `lmx ls`.
import { parseDuration } from '../format/duration.js';
import type { JsonSchema } from './json-schema.js';

export interface Validator<Value, Given = Value> {
  /** Completes the error message "NAME must be ...". */
  expected: string;
  /** Returns undefined for an invalid value. */
  parse(given: unknown): Value | undefined;
  /** Never set. It only carries the type that TypeScript callers may pass. */
  given?: Given;
  /** The canonical JSON form, which MCP tools publish. `parse` may accept more. */
  json: JsonSchema;
  /** The spellings that an editor should accept in YAML. Defaults to any scalar. */
  schema?: JsonSchema;
}

export function textThat(expected: string, isValid: (text: string) => boolean): Validator<string> {
  return {
    expected,
    json: { type: 'string' },
    parse: (given) => (typeof given === 'string' && isValid(given) ? given : undefined),
  };
}

export function oneOf<const Word extends string>(...words: Word[]): Validator<Word> {
  return {
    expected: `one of ${words.join(', ')}`,
    parse: (given) => words.find((word) => word === given),
    json: { type: 'string', enum: words },
    schema: { enum: [...words, null] },
  };
}

export function listOf<Value>(item: Validator<Value>): Validator<Value[]> {
  return {
    expected: `a list, each item ${item.expected}`,
    json: { type: 'array', items: item.json },
    parse(given) {
      const values = Array.isArray(given) ? given.map((one) => item.parse(one)) : [undefined];
      return values.every((value): value is Value => value !== undefined) ? values : undefined;
    },
  };
}

export function commaSeparated<Value>(item: Validator<Value>): Validator<Value[], Value[] | string> {
  const list = listOf(item);
  return {
    expected: `${item.expected}, or several separated by commas`,
    json: { type: 'string' },
    parse: (given) =>
      list.parse(typeof given === 'string' ? given.split(',').map((one) => one.trim()) : given),
  };
}

function numeric(
  expected: string,
  fromText: (text: string) => number | null,
  min: number,
  max: number,
): Validator<number, number | string> {
  return {
    expected,
    json: { type: 'integer', minimum: min },
    parse(given) {
      const value = typeof given === 'string' ? fromText(given) : given;
      return typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max
        ? value
        : undefined;
    },
  };
}

const YEAR_MS = 365 * 86_400_000;

export const text = textThat('text', () => true);
/** Text that can be passed as a process argument. */
export const word = textThat('text without a NUL character', (given) => !given.includes('\0'));
export const name = textThat('text that is not empty', (given) => given !== '' && !given.includes('\0'));

export const toggle: Validator<boolean> = {
  expected: 'true or false',
  json: { type: 'boolean' },
  schema: {
    anyOf: [{ type: ['boolean', 'null'] }, { enum: ['true', 'false', 'yes', 'no', 'on', 'off', 1, 0] }],
  },
  parse(given) {
    if (typeof given !== 'string' && typeof given !== 'boolean' && typeof given !== 'number')
      return undefined;
    const spelling = String(given).trim().toLowerCase();
    if (['true', 'yes', 'on', '1'].includes(spelling)) return true;
    return ['false', 'no', 'off', '0'].includes(spelling) ? false : undefined;
  },
};

export const count = numeric(
  'a whole number',
  (given) => (/^\d+$/.test(given) ? Number(given) : null),
  0,
  Number.MAX_SAFE_INTEGER,
);
/** A bare number means milliseconds. */
export const duration = numeric('a duration such as 500ms, 30s, 5m or 2h', parseDuration, 0, 100 * YEAR_MS);
export const timeToLive = numeric(
  'a duration such as 30s or 5m, above zero and within a year',
  parseDuration,
  1,
  YEAR_MS,
);

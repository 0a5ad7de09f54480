// Reads and validates hand-written YAML, reporting errors with their line. Every scalar is parsed as text and
// then converted by its reader, so `1.10`, `007` and `yes` keep their spelling.
import type { Document, LineCounter } from 'yaml';
import { isFailure, LeasemuxError, messageOf } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import { anyScalar, byType, type JsonSchema } from './json-schema.js';
import type { Validator } from './validators.js';
import { parseYaml } from './yaml-document.js';

export type Path = readonly (string | number)[];
export type Reader<T> = ((value: unknown, path: Path) => T) & { schema?: JsonSchema };

/** Attaches a JSON Schema to a reader. The editor schema and the reference page are generated from these. */
export function withSchema<T>(schema: JsonSchema, read: Reader<T>): Reader<T> {
  return Object.assign((value: unknown, path: Path) => read(value, path), { schema });
}

export const schemaOf = ({ schema = {} }: Reader<unknown>) => schema;
export const about = <T>(description: string, reader: Reader<T>) =>
  withSchema({ ...reader.schema, description }, reader);

export function mappingSchema(readers: Record<string, Reader<unknown>>): JsonSchema {
  const properties = Object.fromEntries(
    Object.entries(readers).map(([key, reader]) => [key, schemaOf(reader)]),
  );
  return { type: ['object', 'null'], properties };
}

export class ValidationError extends Error {
  constructor(
    readonly path: Path,
    problem: string,
    readonly hint = '',
  ) {
    super(problem);
  }
}

const isEmpty = (value: unknown) => value === undefined || value === null || value === '';
const isEmptyCollection = (value: unknown) => isEmpty(value) || value === 'null' || value === '~';

export function scalar<T>(validator: Validator<T, unknown>): Reader<T> {
  return withSchema(validator.schema ?? anyScalar, (value, path) => {
    const parsed = value instanceof Map || Array.isArray(value) ? undefined : validator.parse(value ?? '');
    if (parsed === undefined) throw new ValidationError(path, `must be ${validator.expected}`);
    return parsed;
  });
}

/** A list. A single item is accepted as a list of one. */
export function list<T>(item: Reader<T>): Reader<T[]> {
  return withSchema(
    byType('array', { type: 'array', items: schemaOf(item) }, schemaOf(item)),
    (value, path) => {
      if (Array.isArray(value)) return value.map((one, index) => item(one, [...path, index]));
      return isEmptyCollection(value) ? [] : [item(value, path)];
    },
  );
}

export function entriesOf(value: unknown, path: Path): [string, unknown][] {
  if (isEmptyCollection(value)) return [];
  if (!(value instanceof Map)) throw new ValidationError(path, 'must be a mapping of `key: value` lines');
  // A bare ~ parses as a null key, but the user must have meant the home directory.
  return [...(value as Map<unknown, unknown>)].map(([key, one]) => [
    typeof key === 'string' ? key : '~',
    one,
  ]);
}

/** A mapping with user-chosen keys. Returns a Map, so that `__proto__` is an ordinary key. */
export function named<T>(item: Reader<T>, key?: Validator<string>): Reader<Map<string, T>> {
  return withSchema(
    { type: ['object', 'null'], additionalProperties: schemaOf(item) },
    (value, path) =>
      new Map(
        entriesOf(value, path).map(([name, one]) => {
          if (key && key.parse(name) === undefined)
            throw new ValidationError([...path, name], `must be ${key.expected}`);
          return [name, item(one, [...path, name])];
        }),
      ),
  );
}

export type Fields<Readers> = { [Name in keyof Readers]?: Readers[Name] extends Reader<infer T> ? T : never };

/** A mapping with known keys, all optional. Keys starting with `x-` or `.` are skipped, so they can hold anchors. */
export function fields<Readers extends Record<string, Reader<unknown>>>(
  readers: Readers,
): Reader<Fields<Readers>> {
  return withSchema(
    { ...mappingSchema(readers), patternProperties: { '^(x-|\\.)': {} }, additionalProperties: false },
    (value, path) => {
      const entries = entriesOf(value, path).filter(([key]) => !/^(x-|\.)/.test(key));
      const known = Object.keys(readers);
      const read = entries.flatMap(([key, one]) => {
        const reader = known.includes(key) ? readers[key] : undefined;
        if (!reader)
          throw new ValidationError(
            [...path, key],
            'is not a known key',
            didYouMean(key, known) || `The keys here are: ${known.join(', ')}. `,
          );
        return isEmpty(one) ? [] : [[key, reader(one, [...path, key])]];
      });
      return Object.fromEntries(read) as Fields<Readers>;
    },
  );
}

/** The keys, such as `limits.timeout`, that are written with no value. `fields` reads them as absent. */
function emptyKeysIn(value: unknown, { properties = {} }: JsonSchema): string[] {
  if (!(value instanceof Map)) return [];
  return Object.entries(properties).flatMap(([key, schema]) => {
    if (!value.has(key)) return [];
    const one: unknown = value.get(key);
    return isEmpty(one) ? [key] : emptyKeysIn(one, schema).map((inner) => `${key}.${inner}`);
  });
}

/** For settings where an empty value is likely a mistake, and should be reported. */
export function notingEmptyKeys<T>(reader: Reader<T>): Reader<T & { emptyKeys?: string[] }> {
  return withSchema(schemaOf(reader), (value, path) => {
    const emptyKeys = emptyKeysIn(value, schemaOf(reader));
    return { ...reader(value, path), ...(emptyKeys.length > 0 && { emptyKeys }) };
  });
}

/** A mapping that may also be written as just the value of its `main` key. */
export function shorthand<T>(main: string, full: Reader<T>): Reader<T> {
  return withSchema(byType('object', schemaOf(full), full.schema?.properties?.[main]), (value, path) =>
    full(value instanceof Map ? value : new Map([[main, value]]), path),
  );
}

export function refined<T, U>(reader: Reader<T>, refine: (value: T, path: Path) => U): Reader<U> {
  return withSchema(schemaOf(reader), (value, path) => refine(reader(value, path), path));
}

export function requiredKey<T>(value: T | undefined, path: Path, key: string): T {
  if (value === undefined) throw new ValidationError(path, `needs \`${key}\``);
  return value;
}

interface Node {
  range?: [number];
  items?: (Node & { key?: Node & { value?: unknown }; value?: Node })[];
}

function lineOf(document: Document, lines: LineCounter, path: Path): number {
  let node = document.contents as Node | null | undefined;
  let offset = node?.range?.[0] ?? 0;
  for (const step of path) {
    const child =
      typeof step === 'number' ? node?.items?.[step] : node?.items?.find(({ key }) => key?.value === step);
    offset = (child?.key ?? child)?.range?.[0] ?? offset;
    node = typeof step === 'number' ? child : child?.value;
  }
  return lines.linePos(offset).line;
}

/** Points out easily missed leftovers of pasting from a web page or a chat. */
function pastingHint(text: string): string {
  if (/^```/m.test(text)) return 'Remove the ``` lines. ';
  return text.includes('\u00a0')
    ? 'The file has non-breaking spaces, which YAML does not treat as spaces. '
    : '';
}

export async function readYaml<T>(file: string, text: string, reader: Reader<T>): Promise<T> {
  const { document, lines, syntaxError } = await parseYaml(file, text);
  const invalid = (line: number, problem: string, hint: string, key?: string) =>
    new LeasemuxError(
      'config_invalid',
      `${file}:${line}: ${problem}.`,
      `${hint}${pastingHint(text)}Fix the file and retry.`,
      { file, line, key },
    );

  if (syntaxError) throw invalid(lines.linePos(syntaxError.offset).line, syntaxError.message, '');
  try {
    // parseYaml has already enforced our own limits on aliases.
    return reader(document.toJS({ mapAsMap: true, maxAliasCount: -1 }), []);
  } catch (error) {
    if (isFailure(error)) throw error;
    if (!(error instanceof ValidationError)) throw invalid(1, messageOf(error), '');
    const key = error.path.join('.');
    throw invalid(
      lineOf(document, lines, error.path),
      `${key || 'the file'} ${error.message}`,
      error.hint,
      key,
    );
  }
}

import * as z from 'zod/mini';
import type { Call } from '../context.js';

/** One input of an operation. */
export interface Parameter<Schema extends z.ZodMiniType = z.ZodMiniType> {
  schema: Schema;
  about: string;
  /** As commander writes it: `<target>`, `[text]` or `--keys <names>`. Without one, the CLI does not offer it. */
  cli?: string;
}

export function parameter<Schema extends z.ZodMiniType>(cli: string | undefined, schema: Schema, about: string): Parameter<Schema> {
  return { cli, schema, about };
}

type Parameters = Record<string, Parameter>;
type SchemaOf<P extends Parameters> = z.ZodMiniObject<{ [Name in keyof P]: P[Name]['schema'] }, z.core.$strict>;

export interface Handler<Input, Result> {
  (call: Call, input: Input): Result | Promise<Result>;
  /** What makes two calls the same call. By default, their input. */
  identity?(call: Call, input: Input): unknown;
  /** Turns the first answer into the one that a retry gets. */
  replay?(call: Call, first: Result): Promise<Result>;
}

export interface Operation<P extends Parameters = Parameters, Result extends object = object> {
  summary: string;
  /** Arguments for `--help`. An operation without an example has no command. */
  example?: string;
  /** A change is journaled, and takes an operation id. */
  effect: 'look' | 'change';
  callers: 'anyone' | 'person';
  parameters: P;
  load(): Promise<Handler<z.output<SchemaOf<P>>, Result>>;
}

export function operation<P extends Parameters, Result extends object>(definition: Operation<P, Result>): Operation<P, Result> {
  return definition;
}

export function schemaOf(parameters: Parameters) {
  return z.strictObject(Object.fromEntries(Object.entries(parameters).map(([name, { schema }]) => [name, schema])));
}

export type InputOf<O> = O extends { parameters: infer P extends Parameters } ? z.input<SchemaOf<P>> : never;
export type ResultOf<O> = O extends { load(): Promise<(...args: never[]) => infer Result> } ? Awaited<Result> : never;

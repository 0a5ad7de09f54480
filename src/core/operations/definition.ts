import type { Call } from '../context.js';
import type { Validator } from '../config/validators.js';

/** One input of an operation. */
export interface Parameter<Value = unknown, Given = unknown, Required extends boolean = boolean> {
  /** As commander writes it: `<target>`, `[text]` or `--keys <names>`. Null keeps it off the command line. */
  cli: string | null;
  kind: Validator<Value, Given>;
  about: string;
  required: Required;
  /** It may be longer than a name. */
  isFreeText?: true;
}

export const freeText = <P extends Parameter>(parameter: P): P => ({ ...parameter, isFreeText: true });

export function required<Value, Given>(
  cli: string | null,
  kind: Validator<Value, Given>,
  about: string,
): Parameter<Value, Given, true> {
  return { cli, kind, about, required: true };
}

export function optional<Value, Given>(
  cli: string | null,
  kind: Validator<Value, Given>,
  about: string,
): Parameter<Value, Given, false> {
  return { cli, kind, about, required: false };
}

type Parameters = Record<string, Parameter>;
type Side<P, Which> =
  P extends Parameter<infer Value, infer Given> ? (Which extends 'given' ? Given : Value) : never;
type Fields<P extends Parameters, Which extends 'given' | 'parsed'> = {
  [Name in keyof P as P[Name]['required'] extends true ? Name : never]: Side<P[Name], Which>;
} & { [Name in keyof P as P[Name]['required'] extends true ? never : Name]?: Side<P[Name], Which> };

export interface Handler<Input, Result> {
  (call: Call, input: Input): Result | Promise<Result>;
  /** What makes two calls the same call. By default, their input. */
  identity?(call: Call, input: Input): unknown;
  /** Turns the first answer into the one that a retry gets. */
  replay?(call: Call, first: Result): Promise<Result>;
}

export interface Operation<P extends Parameters = Parameters, Result extends object = object> {
  summary: string;
  /** Arguments for `--help`. Null keeps the operation off the command line. */
  example: string | null;
  /** A change is journaled, and takes an operation id. */
  effect: 'look' | 'change';
  callers: 'anyone' | 'person';
  /** Who, or which input, gets it even while the store cannot be used. All else fails closed. */
  withoutStore?: 'anyone' | 'person' | ((input: Record<string, unknown>) => boolean);
  /** Its first step is to take a lock in the store, which proves that the store takes writes. */
  locksFirst?: true;
  /** It could wait for long on behalf of a remote caller that has gone. All else is seen through. */
  endsWithCaller?: true;
  parameters: P;
  load(): Promise<Handler<Fields<P, 'parsed'>, Result>>;
}

export function operation<P extends Parameters, Result extends object>(
  definition: Operation<P, Result>,
): Operation<P, Result> {
  return definition;
}

export type InputOf<O> = O extends { parameters: infer P extends Parameters } ? Fields<P, 'given'> : never;
export type ResultOf<O> = O extends { load(): Promise<(...args: never[]) => infer Result> }
  ? Awaited<Result>
  : never;

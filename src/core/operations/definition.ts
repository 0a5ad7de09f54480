import type { Validator } from '../config/validators.js';
import type { Call } from '../context.js';

/** One input of an operation. */
export interface Parameter<Value = unknown, Given = unknown, Required extends boolean = boolean> {
  /** In commander's syntax: `<target>`, `[text]` or `--keys <names>`. Null if the CLI does not offer it. */
  cli: string | null;
  kind: Validator<Value, Given>;
  about: string;
  required: Required;
  /** Exempts the value from `limits.nameBytes`. */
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
  /** The value that must match when an operation id is reused. Defaults to the input. */
  identity?(call: Call, input: Input): unknown;
  /** For an input whose `text` and `keys` may be a secret: whether no hash of them may be stored. */
  isPrivate?(call: Call, input: Input): Promise<boolean>;
  /** What is stored for a retry, if the result has text that must stay out of the store. */
  toStore?(result: Result): Result;
  /** Converts the first result into the result of a retry. */
  replay?(call: Call, first: Result): Promise<Result>;
}

export interface Operation<P extends Parameters = Parameters, Result extends object = object> {
  summary: string;
  /** Example arguments for `--help`. Null if the operation has no CLI command. */
  example: string | null;
  /** A change is recorded in the journal and accepts an operation id. */
  effect: 'read' | 'change';
  callers: 'anyone' | 'user';
  /** The callers, or the inputs, for which it works while the store is unavailable. By default it fails. */
  withoutStore?: 'anyone' | 'user' | ((input: Record<string, unknown>) => boolean);
  /** It starts by taking a lock in the store, so no separate check that the store is writable is needed. */
  locksFirst?: true;
  /**
   * It can wait for a long time, so it is cancelled when a remote caller disconnects. Other operations
   * finish.
   */
  endsWithCaller?: true;
  /** The inputs for which a change is too frequent to journal, unless it fails. */
  isRoutine?(input: Record<string, unknown>): boolean;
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

export interface CallOptions {
  /** Makes a change idempotent: a retry with the same id returns the first result and does nothing else. */
  operationId?: string;
  signal?: AbortSignal;
  /** Called when a `run` has typed its command. */
  onBegun?(): void;
  /** Called at the start of each step of a multi-step operation. */
  onProgress?(text: string): void;
  /** Called with each part of a result that arrives in parts, such as `{ matches }` from `search`. */
  onPartial?(part: object): void;
}

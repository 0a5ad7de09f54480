// A tool's arguments are parameters from the operation table. Their JSON Schema, their TypeScript types and
// their validation all come from there.
import type { JsonSchema } from '../../core/config/json-schema.js';
import type { Validator } from '../../core/config/validators.js';
import { LeasemuxError } from '../../core/errors.js';
import type { Parameter } from '../../core/operations/definition.js';
import { checkNameLength } from '../../core/operations/validate.js';

interface Options {
  /** The name that the model sees, if it differs from the parameter's. */
  name?: string;
  /** Treat an empty value as absent. Some models fill in every argument. */
  ignoreEmpty?: true;
  /** Ignore the argument unless the tool's `action` has this value. */
  onlyForAction?: string;
}

export type Argument<Value = unknown, Required extends boolean = boolean> = Options &
  Parameter<Value, unknown, Required>;

/** Keyed by the operation's parameter names, so that parsed values can be passed straight to it. */
export type Arguments = Record<string, Argument>;

type ValueOf<A> = A extends Argument<infer Value> ? Value : never;
export type Values<A extends Arguments> = {
  [Key in keyof A as A[Key]['required'] extends true ? Key : never]: ValueOf<A[Key]>;
} & { [Key in keyof A as A[Key]['required'] extends true ? never : Key]?: ValueOf<A[Key]> };

/** An operation's parameter, described for a model. */
export function argument<Value, Required extends boolean>(
  parameter: Parameter<Value, unknown, Required>,
  about: string,
  options?: Options,
): Argument<Value, Required> {
  return { ...parameter, about, ...options };
}

/** An optional argument that only the tool has. */
export function toolArgument<Value>(
  kind: Validator<Value, unknown>,
  about: string,
  options?: Options,
): Argument<Value, false> {
  return { cli: null, kind, about, required: false, ...options };
}

export function mandatory<Value>(optional: Argument<Value>): Argument<Value, true> {
  return { ...optional, required: true };
}

const withNames = (args: Arguments) =>
  Object.entries(args).map(([key, { name = key, ...rest }]) => ({ ...rest, key, name }));

export function inputSchemaOf(args: Arguments): {
  properties: Record<string, JsonSchema>;
  required?: string[];
} {
  const all = withNames(args);
  const required = all.filter((one) => one.required && !one.onlyForAction).map(({ name }) => name);
  return {
    properties: Object.fromEntries(
      all.map(({ name, kind, about }) => [name, { ...kind.json, description: about }]),
    ),
    ...(required.length > 0 && { required }),
  };
}

/** Maps each CLI flag, such as `--timeout`, to the argument that stands for it, such as `timeout_ms`. */
export function namesByFlag(args: Arguments): Map<string, string> {
  return new Map(
    withNames(args).flatMap(({ cli, name }) => {
      const flag = cli?.match(/--[\w-]+/)?.[0];
      return flag ? [[flag, name] as const] : [];
    }),
  );
}

export function usageHint(toolName: string, args: Arguments): string {
  const names = withNames(args).map(({ name }) => name);
  return `The arguments of ${toolName} are: ${names.join(', ')}`;
}

export function parseArguments<A extends Arguments>(
  toolName: string,
  args: A,
  given: Record<string, unknown>,
): Values<A> {
  const badInput = (message: string) => new LeasemuxError('bad_input', message, usageHint(toolName, args));
  const all = withNames(args);
  const unknown = Object.keys(given).find((key) => !all.some(({ name }) => name === key));
  if (unknown !== undefined) throw badInput(`${toolName} has no argument "${unknown}".`);

  const entries = all.flatMap(({ key, name, kind, required, isFreeText, ignoreEmpty, onlyForAction }) => {
    if (onlyForAction && onlyForAction !== given.action) return [];
    const value = given[name];
    if (value === undefined || value === null || (ignoreEmpty && !value)) {
      if (required) throw badInput(`${name} is required.`);
      return [];
    }
    if (!isFreeText) checkNameLength(name, value);
    const parsed = kind.parse(value);
    if (parsed === undefined) throw badInput(`${name} must be ${kind.expected}.`);
    return [[key, parsed] as const];
  });
  return Object.fromEntries(entries) as Values<A>;
}

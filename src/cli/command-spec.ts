import type { Authority } from '../core/operations/authority.js';
import type { Input, OperationName, Result } from '../core/operations/table.js';

/** One run of a command. */
export interface Invocation<Name extends OperationName> {
  authority: Authority;
  input: Input<Name>;
  /** The flags that only the CLI has. */
  flags: Record<string, unknown>;
  json: boolean;
  /** Calls the operation, under the command's operation id. */
  call(input: Input<Name>, signal?: AbortSignal): Promise<Result<Name>>;
  /** Prints the result as JSON or as text. */
  print(result: Result<Name>): Promise<void>;
}

/** What the CLI adds to an operation. */
export interface CommandSpec<Name extends OperationName> {
  text(result: Result<Name>, input: Input<Name>): string | Promise<string>;
  flags?: Record<string, string>;
  /** Replaces the default of calling the operation and printing its result. May return an exit status. */
  run?(invocation: Invocation<Name>): Promise<number | undefined>;
  /** The exit status of every failure, for a command that otherwise exits with another program's status. */
  failureStatus?: number;
  /** The hint for an unknown option or too many arguments. */
  advice?: string;
}

import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { Authority } from '../../core/operations/authority.js';
import type { Concurrency } from '../../core/operations/order.js';
import type { OperationName } from '../../core/operations/table.js';
import { type Arguments, inputSchemaOf, parseArguments, type Values } from './arguments.js';

/** Most clients time out a call after a minute. */
export const DEFAULT_TIMEOUT_MS = 45_000;

// The annotations that tools share.
export const readOnly = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};
export const idempotent = { ...readOnly, readOnlyHint: false };
export const destructive = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};

interface ToolContext {
  call: Authority['call'];
  socket(): Promise<string | null>;
  /** The maximum size of the reply in bytes of JSON, or Infinity. */
  maxReply: number;
}

interface Definition<A extends Arguments> {
  name: string;
  title: string;
  description: string;
  /** The operations that it exposes. A hint that names their CLI commands is changed to name this tool. */
  operations: OperationName[];
  arguments: A;
  concurrency: Concurrency;
  annotations: ToolAnnotations;
  run(context: ToolContext, values: Values<A>): Promise<object>;
}

export interface Tool extends Omit<Definition<Arguments>, 'run'>, ReturnType<typeof inputSchemaOf> {
  /** Validates the arguments, and returns a function that makes the call. */
  prepare(given: Record<string, unknown>): (context: ToolContext) => Promise<object>;
}

export function defineTool<A extends Arguments>(definition: Definition<A>): Tool {
  return {
    ...definition,
    ...inputSchemaOf(definition.arguments),
    prepare(given) {
      const values = parseArguments(definition.name, definition.arguments, given);
      return (context) => definition.run(context, values);
    },
  };
}

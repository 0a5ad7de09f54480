import type { ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import type { Authority } from '../../core/operations/authority.js';
import type { Concurrency } from '../../core/operations/order.js';
import type { OperationName } from '../../core/operations/table.js';
import { type Arguments, inputSchemaOf, parseArguments, type Values } from './arguments.js';

export interface ToolContext {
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

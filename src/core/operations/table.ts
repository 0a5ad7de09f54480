// Every operation, once. The CLI, the TUI, the MCP tools, the library and the reference page are fed from here.
import type { InputOf, Operation, ResultOf } from './definition.js';
import { leaseOperations } from './definitions/leases.js';
import { permissionOperations } from './definitions/permissions.js';
import { settingOperations } from './definitions/settings.js';
import { terminalOperations } from './definitions/terminals.js';
import { workspaceOperations } from './definitions/workspaces.js';

export const operations = {
  ...workspaceOperations,
  ...terminalOperations,
  ...leaseOperations,
  ...permissionOperations,
  ...settingOperations,
};

export type OperationName = keyof typeof operations;
export type Input<Name extends OperationName> = InputOf<(typeof operations)[Name]>;
export type Result<Name extends OperationName> = ResultOf<(typeof operations)[Name]> & { replayed?: true };

/** A row, for code that treats all operations alike. */
export function operationNamed(name: string): Operation | undefined {
  return Object.hasOwn(operations, name)
    ? (operations[name as OperationName] as unknown as Operation)
    : undefined;
}

// The table of all operations. The CLI, the TUI, the MCP tools, the library and the reference are
// built on it.
import type { InputOf, Operation, ResultOf } from './definition.js';
import { activityOperations } from './definitions/activity.js';
import { answerOperations } from './definitions/answers.js';
import { delegationOperations } from './definitions/delegation.js';
import { eventOperations } from './definitions/events.js';
import { inboxOperations } from './definitions/inbox.js';
import { landingOperations } from './definitions/landing.js';
import { leaseOperations } from './definitions/leases.js';
import { permissionOperations } from './definitions/permissions.js';
import { promptOperations } from './definitions/prompts.js';
import { reviewOperations } from './definitions/review.js';
import { searchOperations } from './definitions/search.js';
import { settingOperations } from './definitions/settings.js';
import { terminalOperations } from './definitions/terminals.js';
import { tidyingOperations } from './definitions/tidying.js';
import { tuiOperations } from './definitions/tui.js';
import { workspaceOperations } from './definitions/workspaces.js';

export const operations = {
  ...workspaceOperations,
  ...reviewOperations,
  ...landingOperations,
  ...terminalOperations,
  ...answerOperations,
  ...delegationOperations,
  ...promptOperations,
  ...leaseOperations,
  ...eventOperations,
  ...inboxOperations,
  ...permissionOperations,
  ...settingOperations,
  ...activityOperations,
  ...searchOperations,
  ...tidyingOperations,
  ...tuiOperations,
};

export type OperationName = keyof typeof operations;
export type Input<Name extends OperationName> = InputOf<(typeof operations)[Name]>;
export type Result<Name extends OperationName> = ResultOf<(typeof operations)[Name]> & { replayed?: true };

/** Looks up a definition without its specific types, for code that handles any operation. */
export function operationNamed(name: string): Operation | undefined {
  return Object.hasOwn(operations, name)
    ? (operations[name as OperationName] as unknown as Operation)
    : undefined;
}

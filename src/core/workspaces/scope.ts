import type { Call, Scope } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { hashHex } from '../system/digest.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { safeName, workspaceKey } from './identity.js';
import type { WorkspaceHandle } from './inventory.js';

/** The name of an agent's own terminal. It includes the actor, so that two agents never share one. */
export function agentTerminalName(actor: string, terminal: string, session: string): string {
  const parts = [actor, terminal, session];
  const safeParts = parts.map((part) => Array.from(safeName(part, 'x')).slice(0, 18).join(''));
  // Sanitizing can make different names equal, so add a hash if it changed anything.
  const suffix = safeParts.every((part, index) => part === parts[index])
    ? []
    : [hashHex(JSON.stringify(parts), 6)];
  return [...safeParts, ...suffix].join('.');
}

export const keyInScope = ({ key, root }: Scope) => key ?? workspaceKey(root);

export function isInScope(
  { scope, actor }: Call,
  workspace: WorkspaceHandle,
  { record, lease: { grant } }: TerminalHandle,
): boolean {
  if (!scope) return true;
  const wasHandedOver = [grant?.holder, grant?.successor, grant?.displaced].includes(actor);
  if (wasHandedOver) return true;
  // An agent that the caller launched may be in a worktree, which is another workspace.
  if (record?.codingAgent?.delegation?.leads.at(-1) === actor) return true;
  if (workspace.key !== keyInScope(scope)) return false;
  return (
    scope.reach === 'workspace' ||
    record?.shared === true ||
    (record?.owner === actor && record.session !== undefined)
  );
}

export function requireInScope(call: Call, workspace: WorkspaceHandle, terminal: TerminalHandle): void {
  if (isInScope(call, workspace, terminal)) return;
  throw new LeasemuxError(
    'not_allowed',
    `${terminal.address} is outside this agent's scope.`,
    'Launch a terminal of your own, or ask the user to hand this one over.',
  );
}

import type { Call } from '../context.js';
import { type ApprovalRecord, approvalRecords } from '../store/approval-records.js';
import { type Approval, PERSON } from '../types.js';

/** The public fields of a record. */
export function toApproval(record: ApprovalRecord): Approval {
  const { id, state, actor, terminal, workspace, cwd, command, rule, destination, askedAt } = record;
  return {
    id,
    state,
    actor,
    terminal,
    workspace,
    cwd,
    command,
    rule,
    ...(destination && { destination }),
    askedAt,
  };
}

/** Pending and answered approvals. The user sees all of them, and an agent only its own. */
export function listApprovals({ store, actor }: Call): { approvals: Approval[]; answered: Approval[] } {
  const visible = approvalRecords(store)
    .filter((record) => actor === PERSON || record.actor === actor)
    .map(toApproval);
  return {
    approvals: visible.filter(({ state }) => state === 'pending'),
    answered: visible.filter(({ state }) => state !== 'pending'),
  };
}

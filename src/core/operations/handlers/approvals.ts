import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { toApproval } from '../../profiles/approval-list.js';
import {
  answerApprovalRequest,
  type ApprovalRecord,
  approvalRecords,
  removeApproval,
} from '../../store/approval-records.js';
import type { Approval } from '../../types.js';

export { listApprovals as list } from '../../profiles/approval-list.js';

export interface ApprovalResult {
  outcome: string;
  approval: Approval;
}

function requireApproval(call: Call, id: string): ApprovalRecord {
  const approval = approvalRecords(call.store).find((record) => record.id === id);
  if (!approval) throw new LeasemuxError('not_found', `There is no approval "${id}".`, 'Run: lmx approvals');
  call.note({ terminal: approval.terminal, command: approval.command, detail: `for ${approval.actor}` });
  return approval;
}

function answer(call: Call, approval: ApprovalRecord, state: Approval['state']): ApprovalResult {
  if (approval.state !== state && !answerApprovalRequest(call.store, approval.id, state)) {
    throw new LeasemuxError(
      'bad_input',
      `${approval.id} has already been answered.`,
      `Revoke that answer first. Run: lmx revoke ${approval.id}`,
    );
  }
  return { outcome: state === 'denied' ? state : 'approved', approval: toApproval({ ...approval, state }) };
}

export function approve(call: Call, { id, always }: { id: string; always?: boolean }): ApprovalResult {
  const approval = requireApproval(call, id);
  if (always && !approval.destination && approval.ruleKeys.length === 0) {
    throw new LeasemuxError(
      'bad_input',
      'Cannot approve this command permanently: part of it cannot be checked, or its rule has been edited.',
      'Approve it once instead.',
    );
  }
  return answer(call, approval, always ? 'always' : 'once');
}

export function deny(call: Call, { id }: { id: string }): ApprovalResult {
  return answer(call, requireApproval(call, id), 'denied');
}

export function revoke(call: Call, { id }: { id: string }): ApprovalResult {
  const approval = requireApproval(call, id);
  removeApproval(call.store, id, approval.state);
  return { outcome: 'revoked', approval: toApproval(approval) };
}

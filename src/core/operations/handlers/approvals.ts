import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { type Approval, PERSON } from '../../types.js';
import {
  answerApprovalRequest,
  type ApprovalRecord,
  approvalRecords,
  removeApproval,
} from '../../store/approval-records.js';
import { pollFor } from '../../system/waiting.js';

const asApproval = ({
  id,
  state,
  actor,
  terminal,
  workspace,
  cwd,
  command,
  rule,
  askedAt,
}: ApprovalRecord): Approval => ({ id, state, actor, terminal, workspace, cwd, command, rule, askedAt });

export function list({ store, actor }: Call): { approvals: Approval[]; answered: Approval[] } {
  const all = approvalRecords(store)
    .filter((one) => actor === PERSON || one.actor === actor)
    .map(asApproval);
  return {
    approvals: all.filter(({ state }) => state === 'pending'),
    answered: all.filter(({ state }) => state !== 'pending'),
  };
}

function find(call: Call, id: string): ApprovalRecord {
  const approval = approvalRecords(call.store).find((one) => one.id === id);
  if (!approval)
    throw new LeasemuxError('not_found', `There is no approval "${id}".`, 'List them with: lmx approvals');
  call.note({ terminal: approval.terminal, command: approval.command, detail: `for ${approval.actor}` });
  return approval;
}

function answer(
  call: Call,
  approval: ApprovalRecord,
  state: Approval['state'],
): { outcome: string; approval: Approval } {
  if (approval.state !== state && !answerApprovalRequest(call.store, approval.id, state)) {
    throw new LeasemuxError(
      'bad_input',
      `${approval.id} has been answered already.`,
      `Take the answer back with: lmx revoke ${approval.id}`,
    );
  }
  return { outcome: state === 'denied' ? state : 'approved', approval: asApproval({ ...approval, state }) };
}

export function approve(call: Call, { id, always }: { id: string; always?: boolean }) {
  const approval = find(call, id);
  if (always && approval.ruleKeys.length === 0) {
    throw new LeasemuxError(
      'bad_input',
      'There is no rule to approve for good: part of that command cannot be judged, or its rule has been edited.',
      'Approve it once.',
    );
  }
  return answer(call, approval, always ? 'always' : 'once');
}

export const deny = (call: Call, { id }: { id: string }) => answer(call, find(call, id), 'denied');

export function revoke(call: Call, { id }: { id: string }): { outcome: string; approval: Approval } {
  const approval = find(call, id);
  removeApproval(call.store, id, approval.state);
  return { outcome: 'revoked', approval: asApproval(approval) };
}

/** Tries again once the person has answered. The wait is outside the terminal's write lock. */
export async function retryAfterApproval<T>(
  call: Call,
  waitMs: number | undefined,
  attempt: () => Promise<T>,
): Promise<T> {
  const deadline = Date.now() + (waitMs ?? 0);
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isFailure(error, 'approval_required') || Date.now() >= deadline) throw error;
      const isAnswered = () => !list(call).approvals.some(({ id }) => id === error.details.approvalId);
      if (
        !(await pollFor(isAnswered, {
          timeoutMs: deadline - Date.now(),
          maxPauseMs: 200,
          signal: call.signal,
        }))
      )
        throw error;
    }
  }
}

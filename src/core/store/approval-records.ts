import type { Approval } from '../types.js';
import type { Store } from './store.js';

export interface ApprovalRecord extends Approval {
  /** The rules that asked. Empty if one of the objections has no rule. */
  ruleKeys: string[];
}

const KEPT_MS = 24 * 3_600_000;

export function approvalRecords(store: Store): ApprovalRecord[] {
  return store
    .all<{ state: Approval['state']; details: string }>(
      "SELECT state, details FROM approvals WHERE server = ? AND (state = 'always' OR asked_at > ?) ORDER BY asked_at",
      store.server,
      Date.now() - KEPT_MS,
    )
    .map(({ state, details }) => ({ ...(JSON.parse(details) as ApprovalRecord), state }));
}

/** A retry finds its question as it stands. */
export function addApprovalRequest(store: Store, { state, ...details }: ApprovalRecord): void {
  store.run("DELETE FROM approvals WHERE state != 'always' AND asked_at <= ?", Date.now() - KEPT_MS);
  store.run(
    'INSERT OR IGNORE INTO approvals VALUES (?, ?, ?, ?, ?)',
    store.server,
    details.id,
    state,
    Date.now(),
    JSON.stringify(details),
  );
}

export function answerApprovalRequest(store: Store, id: string, state: Approval['state']): boolean {
  return (
    store.run(
      "UPDATE approvals SET state = ? WHERE server = ? AND id = ? AND state = 'pending'",
      state,
      store.server,
      id,
    ) > 0
  );
}

/** Of racing callers, exactly one gets true. */
export function removeApproval(store: Store, id: string, state: Approval['state']): boolean {
  return (
    store.run('DELETE FROM approvals WHERE server = ? AND id = ? AND state = ?', store.server, id, state) > 0
  );
}

export function removeApprovalRequests(store: Store, terminal: string): void {
  store.run(
    "DELETE FROM approvals WHERE server = ? AND state = 'pending' AND details ->> 'terminal' = ?",
    store.server,
    terminal,
  );
}

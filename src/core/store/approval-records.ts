import type { Approval } from '../types.js';
import type { Store } from './store.js';

export interface ApprovalRecord extends Approval {
  /** The keys of the rules that require approval. Empty if any violation has no rule. */
  ruleKeys: string[];
}

const RETENTION_MS = 24 * 3_600_000;

export function approvalRecords(store: Store): ApprovalRecord[] {
  return store
    .all<{ state: Approval['state']; details: string }>(
      "SELECT state, details FROM approvals WHERE server = ? AND (state = 'always' OR asked_at > ?) ORDER BY asked_at",
      store.server,
      Date.now() - RETENTION_MS,
    )
    .map(({ state, details }) => ({ ...(JSON.parse(details) as ApprovalRecord), state }));
}

/** Adds a request. An existing one with the same id is kept, so a retry does not reset its answer. */
export function addApprovalRequest(store: Store, { state, ...details }: ApprovalRecord): void {
  store.run("DELETE FROM approvals WHERE state != 'always' AND asked_at <= ?", Date.now() - RETENTION_MS);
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

/** Returns whether it was removed. Of concurrent callers, exactly one gets true. */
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

export function moveApprovalRequests(store: Store, from: string, to: string): void {
  store.run(
    `UPDATE approvals SET details = json_set(details, '$.terminal', ?)
     WHERE server = ? AND state = 'pending' AND details ->> 'terminal' = ?`,
    to,
    store.server,
    from,
  );
}

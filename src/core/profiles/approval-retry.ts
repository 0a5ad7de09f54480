import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { pollFor } from '../system/waiting.js';
import { listApprovals } from './approval-list.js';

/**
 * Runs `attempt`. If it needs an approval, waits up to `waitMs` for the user's answer and retries.
 * The wait happens between attempts, so it does not hold the terminal's write lock.
 */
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
      const isAnswered = () =>
        !listApprovals(call).approvals.some(({ id }) => id === error.details.approvalId);
      const polling = { timeoutMs: deadline - Date.now(), maxPauseMs: 200, signal: call.signal };
      if (!(await pollFor(isAnswered, polling))) throw error;
    }
  }
}

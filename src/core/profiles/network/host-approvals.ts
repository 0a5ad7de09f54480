// Asks the user about a host, through the same records as a command's approval.
import { type Destination, formatDestination } from '../../config/host-entry.js';
import { limits } from '../../limits.js';
import { addApprovalRequest, approvalRecords, removeApproval } from '../../store/approval-records.js';
import type { Store } from '../../store/store.js';
import { hashHex } from '../../system/digest.js';
import { pause } from '../../system/waiting.js';
import type { Approval } from '../../types.js';
import type { Refusal } from './refusal.js';

export type Requester = Pick<Approval, 'actor' | 'terminal' | 'workspace' | 'cwd'>;

const POLL_MS = 200;

export class HostApprovals {
  /** How often a one-time approval has been used. It admits all the connections that were waiting for it. */
  private readonly uses = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly requester: Requester,
    private readonly waitMs: number = limits.hostApprovalWaitMs,
  ) {}

  /** Resolves to null if the user allows the connection. */
  async ask(destination: Destination, signal: AbortSignal): Promise<Refusal | null> {
    const { actor, workspace } = this.requester;
    const text = formatDestination(destination);
    const id = hashHex(JSON.stringify(['network', actor, workspace, text]), 12);
    const find = () => approvalRecords(this.store).find((record) => record.id === id);
    this.store.dropIfStale();
    if (!find() && !this.request(id, text)) return { reason: 'too_many_requests' };

    const usesBefore = this.uses.get(id) ?? 0;
    // A client that has left must not use up a one-time approval.
    while (!signal.aborted) {
      const record = find();
      if (record?.state === 'once' && removeApproval(this.store, id, 'once'))
        this.uses.set(id, (this.uses.get(id) ?? 0) + 1);
      if (record?.state === 'always' || (this.uses.get(id) ?? 0) > usesBefore) return null;
      if (record?.state === 'denied') return { reason: 'user_denied', id };
      // Another terminal of this actor used the approval, or the request was revoked.
      if (!record && !this.request(id, text)) return { reason: 'too_many_requests' };
      // Timed from the request, so that a program that retries is not held up each time.
      if (record?.state === 'pending' && Date.now() >= Date.parse(record.askedAt) + this.waitMs) break;
      await pause(POLL_MS);
    }
    return { reason: 'pending', id };
  }

  /** Removes the unanswered requests, when the terminal has ended. */
  withdraw(): void {
    for (const { id } of this.pending()) removeApproval(this.store, id, 'pending');
  }

  private pending(): Approval[] {
    return approvalRecords(this.store).filter(
      ({ state, terminal, destination }) =>
        state === 'pending' && destination && terminal === this.requester.terminal,
    );
  }

  private request(id: string, destination: string): boolean {
    if (this.pending().length >= limits.pendingHosts) return false;
    addApprovalRequest(this.store, {
      ...this.requester,
      id,
      state: 'pending',
      destination,
      command: `connect to ${destination}`,
      rule: 'network.ask',
      // With no keys, editing a command rule does not expire it.
      ruleKeys: [],
      askedAt: new Date().toISOString(),
    });
    return true;
  }
}

import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { type Attention, attentionFor } from '../../format/attention.js';
import { listApprovals } from '../../profiles/approval-list.js';
import { recordDismissal } from '../../terminals/status/dismissal.js';
import { markViewed } from '../../terminals/status/status.js';
import { describeWorkspaces } from '../../workspaces/describe.js';
import { failedPrompts } from '../../workspaces/queue/prompts.js';
import { resolveTarget, type TargetRef } from '../../workspaces/resolve.js';

export interface DismissResult {
  outcome: 'dismissed' | 'nothing_to_dismiss';
  items: { kind: Attention['kind']; terminal: string }[];
}

/** Hiding these would leave an agent waiting, or lose the text of a prompt. */
function refuseItemsWithAnswers(call: Call, addresses: readonly string[]): void {
  const approval = listApprovals(call).approvals.find(({ terminal }) => addresses.includes(terminal));
  if (approval)
    throw new LeasemuxError(
      'not_allowed',
      `${approval.terminal} has a request for approval, which needs an answer.`,
      `Approve it, or run: lmx deny ${approval.id}`,
    );
  const prompt = failedPrompts(call.store).find(({ terminal }) => addresses.includes(terminal));
  if (prompt)
    throw new LeasemuxError(
      'not_allowed',
      `${prompt.terminal} has an undelivered prompt, whose text is kept until you remove it.`,
      `Run: lmx queue rm ${prompt.id}`,
    );
}

export async function dismiss(call: Call, ref: TargetRef): Promise<DismissResult> {
  const { workspace, terminal: only } = await resolveTarget(call, ref);
  call.note({ terminal: only?.address ?? workspace.name });
  const terminals = only ? [only] : workspace.terminals;
  const { described } = await describeWorkspaces(call, [{ ...workspace, terminals }]);
  const items: DismissResult['items'] = [];
  for (const [handle, terminal] of described) {
    const kind = attentionFor(terminal)?.kind;
    if (!kind) continue;
    if (kind === 'done') markViewed(call, handle);
    else recordDismissal(call, handle, terminal);
    items.push({ kind, terminal: terminal.address });
  }
  if (items.length > 0) return { outcome: 'dismissed', items };
  refuseItemsWithAnswers(
    call,
    terminals.map(({ address }) => address),
  );
  return { outcome: 'nothing_to_dismiss', items };
}

import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { isAgent } from '../../leases/lease-state.js';
import { redact } from '../../redact.js';
import { type Answer, answerOf } from '../../terminals/answer/answer.js';
import { type AnswerPage, pageOf } from '../../terminals/answer/paging.js';
import { boundsFor } from '../../terminals/run/paging.js';
import { markViewed } from '../../terminals/status/status.js';
import { type TargetRef, terminalToView } from '../../workspaces/resolve.js';

interface AnswerInput extends TargetRef {
  all?: boolean;
  glance?: boolean;
  cursor?: string;
  maxJsonBytes?: number;
}

const unbounded = { maxBytes: Infinity, maxLines: Infinity };

export async function answer(call: Call, input: AnswerInput): Promise<Answer & AnswerPage> {
  if (input.all && input.cursor !== undefined)
    throw new LeasemuxError(
      'bad_input',
      'A cursor continues one answer, not --all.',
      'Use only one of them.',
    );
  const { terminal, policy } = await terminalToView(call, input, 'read');
  const bounds = boundsFor(call, isAgent(call.actor) ? policy.bounds : unbounded, input.maxJsonBytes);
  const whole = redact(await answerOf(call, terminal, input), bounds.secretStrings ?? []);
  if (!input.glance && !isAgent(call.actor)) markViewed(call, terminal);
  return { ...whole, ...pageOf(whole.answer, input.cursor, bounds) };
}

import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { redact } from '../../redact.js';
import type { TurnResult } from '../../terminals/answer/await-turn.js';
import { type AnswerPage, pageOf } from '../../terminals/answer/paging.js';
import { checkText } from '../../terminals/input/send.js';
import { boundsFor } from '../../terminals/run/paging.js';
import { markViewed } from '../../terminals/status/status.js';
import { requirePromptText } from '../../workspaces/queue/add.js';
import { promptInTurn } from '../../workspaces/queue/prompt.js';
import { type TargetRef, terminalToChange } from '../../workspaces/resolve.js';
import type { Handler } from '../definition.js';

interface PromptInput extends TargetRef {
  text?: string;
  timeout?: number;
  fence?: number;
  maxJsonBytes?: number;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const unbounded = { maxBytes: Infinity, maxLines: Infinity };

export const prompt: Handler<PromptInput, TurnResult & AnswerPage> = async (call: Call, input) => {
  const { fence, timeout: timeoutMs = DEFAULT_TIMEOUT_MS } = input;
  const text = requirePromptText(input.text);
  call.note({ length: Buffer.byteLength(text) });
  checkText(text);
  const { terminal, policy } = await terminalToChange(call, input);
  const bounds = boundsFor(call, isAgent(call.actor) ? policy.bounds : unbounded, input.maxJsonBytes);
  const result = await promptInTurn(call, terminal, { text, fence, timeoutMs });
  call.note({ outcome: result.status });
  if (!isAgent(call.actor)) markViewed(call, terminal);
  const masked = redact(result, bounds.secretStrings ?? []);
  return { ...masked, ...pageOf(masked.answer, undefined, bounds) };
};

// Nothing from a transcript enters the store, and a note may quote one.
prompt.toStore = ({ status }) => ({
  status,
  answer: null,
  source: null,
  truncated: false,
  cursor: null,
  note: 'The first attempt sent this prompt, and answers are not stored. For the last one, use lmx answer.',
});

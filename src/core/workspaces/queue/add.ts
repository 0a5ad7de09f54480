// `send --when-idle`.
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { ensureWatcher } from '../../events/ensure-watcher.js';
import { shellWord } from '../../format/text.js';
import { limits } from '../../limits.js';
import { ceilingNames } from '../../profiles/ceiling.js';
import { addEntry } from '../../store/prompt-queue.js';
import type { SendOutcome } from '../../terminals/input/message.js';
import { obstacles, requireAgentProcess, sendIfFree } from '../../terminals/input/send-if-free.js';
import { type TargetRef, terminalToChange } from '../resolve.js';
import { nextFor } from './deliver.js';
import type { StoredPrompt } from './prompts.js';

export interface SendResult {
  outcome: SendOutcome | 'scheduled';
  /** For `scheduled`, the queued prompt's id. */
  id?: string;
  /** For `scheduled`, why the prompt has to wait. */
  reason?: string;
  warnings?: string[];
}

interface WhenIdleInput extends TargetRef {
  text?: string;
  keys?: string;
  enter?: boolean;
  force?: boolean;
  fence?: number;
}

const NO_WATCHER =
  'The watcher is turned off, so this prompt is delivered only while the TUI or lmx watch is running, or lmx prompt waits behind it.';

export function requirePromptText(text: string | undefined): string {
  if (text?.trim()) return text;
  throw new LeasemuxError(
    'bad_input',
    'The prompt is empty.',
    'Give the text as an argument, or use --stdin.',
  );
}

/** Records `agent_profile` too, so that a later change of that preference cannot loosen the restrictions. */
function restrictionsOf(call: Call): StoredPrompt['restrictions'] {
  const callersCeiling = { names: ceilingNames(call), profiles: call.callersCeiling?.profiles };
  return { scope: call.scope, callersCeiling };
}

export async function sendWhenIdle(call: Call, input: WhenIdleInput): Promise<SendResult> {
  const { keys, enter, force, fence } = input;
  if (keys !== undefined || enter === false || force)
    throw new LeasemuxError(
      'bad_input',
      'Cannot use --when-idle with --keys, --no-enter or --force.',
      'A queued prompt is always text followed by Enter. Remove the other option.',
    );
  const text = requirePromptText(input.text);
  const { terminal } = await terminalToChange(call, input);
  const { id, paneId, address } = terminal;
  if (paneId === null)
    throw new LeasemuxError(
      'bad_input',
      `Cannot queue a prompt for the headless ${address}.`,
      'Use lmx prompt.',
    );
  const agent = await requireAgentProcess(call, terminal);
  const isNext = () => nextFor(call, terminal, agent) === 'newcomer';
  const attempt = await sendIfFree(call, terminal, { text, agent, fence, isNext });
  if ('outcome' in attempt) return attempt;

  const { actor } = call;
  const content: StoredPrompt = {
    text,
    actor,
    fence,
    queuedAt: new Date().toISOString(),
    terminal: { id, paneId, address },
    restrictions: restrictionsOf(call),
  };
  const entry = addEntry(call.store, { agent, actor, content, capacity: limits.queuedPrompts });
  if (!entry)
    throw new LeasemuxError(
      'operation_capacity',
      `${address} already has ${limits.queuedPrompts} queued prompts, which is the limit. Nothing was queued.`,
      `Wait for some to be delivered, or remove some. Run: lmx queue ls ${shellWord(address)}`,
    );
  ensureWatcher(call);
  call.note({ detail: `queued prompt ${entry.id}` });
  return {
    outcome: 'scheduled',
    id: entry.id,
    reason: obstacles[attempt.obstacle],
    ...(!call.preferences().watcher && { warnings: [NO_WATCHER] }),
  };
}

// `lmx prompt`. It keeps its place in the agent's queue until it has read the answer, so that no queued prompt and no
// other `lmx prompt` starts a turn in between.
import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { formatDuration } from '../../format/duration.js';
import { shellWord } from '../../format/text.js';
import { refusal } from '../../leases/refusals.js';
import { addEntry, type QueueEntry, removeEntry } from '../../store/prompt-queue.js';
import { pollFor } from '../../system/waiting.js';
import { awaitTurn, POLL_MS, type SentPrompt, type TurnResult } from '../../terminals/answer/await-turn.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import {
  type Obstacle,
  obstacles,
  requireAgentProcess,
  sendIfFree,
  wasSubmitted,
} from '../../terminals/input/send-if-free.js';
import { enclosingSocket } from '../../tmux/socket.js';
import { deliverNext, isNext } from './deliver.js';

interface PromptRequest {
  text: string;
  fence?: number;
  timeoutMs: number;
}

/** A delivery that begins just before the timeout runs past it. */
const RESERVATION_GRACE_MS = 60_000;

function checkTarget({ env, tmux, actor }: Call, terminal: TerminalHandle): void {
  if (terminal.paneId === env.TMUX_PANE && enclosingSocket(env) === tmux.socket.path)
    throw new LeasemuxError(
      'bad_input',
      `${terminal.address} is the terminal that this call comes from, so it would wait for itself.`,
      'Name another terminal.',
    );
  const { grant } = terminal.lease;
  if (grant && grant.state !== 'reserved' && grant.holder !== actor)
    throw refusal('lease_held', terminal, actor);
}

async function sendInTurn(
  call: Call,
  terminal: TerminalHandle,
  place: QueueEntry,
  { text, fence, timeoutMs }: PromptRequest,
): Promise<SentPrompt> {
  const { agent } = place;
  const target = shellWord(terminal.address);
  let obstacle: Obstacle = 'queue';
  let sentAt = 0;
  const reported = new Set<Obstacle>();
  const claim = () => {
    sentAt = Date.now();
    return true;
  };
  const trySending = async () => {
    const prompt = { text, fence, agent, claim, isNext: () => isNext(call, terminal, place) };
    const attempt = await sendIfFree(call, terminal, prompt);
    if ('outcome' in attempt) return attempt.outcome;
    obstacle = attempt.obstacle;
    if (!reported.has(obstacle)) call.onProgress?.(`Waiting, because ${obstacles[obstacle]}.`);
    reported.add(obstacle);
    // There may be no watcher to deliver the prompts ahead.
    if (obstacle === 'queue') await deliverNext(call, terminal, agent);
    return undefined;
  };
  const outcome = await pollFor(trySending, { timeoutMs, maxPauseMs: POLL_MS, signal: call.signal });
  if (!outcome)
    throw new LeasemuxError(
      'timeout',
      `The prompt was not sent to ${terminal.address} within ${formatDuration(timeoutMs)}, because ${obstacles[obstacle]}.`,
      `Send it again to go on waiting. To see the agent's screen, run: lmx read ${target}`,
      { sent: false },
    );
  if (wasSubmitted(outcome)) return { text, sentAt, agent };
  throw new LeasemuxError(
    'outcome_unknown',
    `The prompt was typed into ${terminal.address}, but the agent was not seen to accept it.`,
    `Check before you send it again. Run: lmx read ${target}`,
  );
}

function unfinished({ address }: TerminalHandle, timeoutMs: number): LeasemuxError {
  const target = shellWord(address);
  return new LeasemuxError(
    'timeout',
    `The prompt was sent to ${address}, but its turn did not end within ${formatDuration(timeoutMs)}.`,
    `Do not send it again. To go on waiting, run: lmx wait ${target} --status done,blocked,error && lmx answer ${target}`,
  );
}

/** `typed` stops a retry with the same operation id from sending the prompt again. */
function afterSending(error: unknown, text: string): unknown {
  if (!isFailure(error)) return error;
  const message = error.code === 'timeout' ? error.message : `${error.message} The prompt had been sent.`;
  const hint = error.code === 'cancelled' ? 'Use lmx answer when the turn has ended.' : error.hint;
  return new LeasemuxError(error.code, message, hint, {
    ...error.details,
    sent: true,
    typed: Buffer.byteLength(text),
  });
}

export async function promptInTurn(
  call: Call,
  terminal: TerminalHandle,
  request: PromptRequest,
): Promise<TurnResult> {
  const { text, timeoutMs } = request;
  const deadline = Date.now() + timeoutMs;
  checkTarget(call, terminal);
  const agent = await requireAgentProcess(call, terminal);
  const reservedUntil = Math.min(deadline + RESERVATION_GRACE_MS, Number.MAX_SAFE_INTEGER);
  const place = addEntry(call.store, { agent, actor: call.actor, reservedUntil });
  if (!place) throw new LeasemuxError('store_unavailable', 'The queue of prompts was deleted.', 'Try again.');
  try {
    const sent = await sendInTurn(call, terminal, place, request);
    try {
      await terminal.refresh();
      const result = await awaitTurn(call, terminal, sent, deadline - Date.now());
      if (!result) throw unfinished(terminal, timeoutMs);
      return result;
    } catch (error) {
      throw afterSending(error, text);
    }
  } finally {
    removeEntry(call.store, place);
  }
}

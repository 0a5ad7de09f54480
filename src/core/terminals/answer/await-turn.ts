// Waits for the turn that one particular prompt started.
import { type LastTurn, lastTurn } from '../../agents/transcripts/last-turn.js';
import type { Entry } from '../../agents/transcripts/reader.js';
import type { Call } from '../../context.js';
import type { ProcessIdentity } from '../../system/identity.js';
import { pollFor } from '../../system/waiting.js';
import type { Status } from '../../types.js';
import type { TerminalHandle } from '../handle.js';
import { stripWhitespace } from '../input/mark.js';
import { isFree, isInForeground } from '../input/send-if-free.js';
import { statusOf } from '../status/status.js';
import { type Answer, answerOf } from './answer.js';
import { agentOf, currentTranscript } from './conversation.js';

export interface SentPrompt {
  text: string;
  /** When its delivery began. */
  sentAt: number;
  agent: ProcessIdentity;
}

export interface TurnResult {
  status: 'done' | 'blocked' | 'error';
  /** Null if the turn gave none. With `source: "screen"`, the screen's text. */
  answer: string | null;
  /** Null if no answer was read. */
  source: Answer['source'] | null;
  /** Why the answer is missing, incomplete or taken from the screen. */
  note?: string;
}

type RecordedTurn = LastTurn & { hasSuccessor: boolean };

/** How long a transcript may lag behind the screen. */
const TRANSCRIPT_LAG_MS = 5000;
export const POLL_MS = 300;

/** The first turn since `sentAt` with this prompt. An agent may add to a prompt, or change its white space. */
export function turnOfPrompt(
  newestFirst: Iterable<Entry>,
  { text, sentAt }: Omit<SentPrompt, 'agent'>,
): RecordedTurn | undefined {
  let found: RecordedTurn | undefined;
  let entries: Entry[] = [];
  let hasSuccessor = false;
  for (const entry of newestFirst) {
    entries.push(entry);
    if (entry.kind !== 'prompt') continue;
    // A prompt without a time could be an earlier one with the same text.
    if ((entry.time ?? 0) < sentAt) break;
    if (stripWhitespace(entry.text).includes(stripWhitespace(text)))
      found = { ...lastTurn(entries), hasSuccessor };
    [entries, hasSuccessor] = [[], true];
  }
  return found;
}

const noAnswer = (status: TurnResult['status'], note: string): TurnResult => ({
  status,
  answer: null,
  source: null,
  note,
});

/** The result of a turn, if the transcript or the status shows it. `mayLag`: the transcript may still catch up. */
export function resultOf(
  turn: RecordedTurn | undefined,
  status: Status,
  mayLag: boolean,
): TurnResult | undefined {
  const answered = (outcome: TurnResult['status'], note?: string): TurnResult => ({
    status: outcome,
    answer: turn?.answer ?? null,
    source: 'transcript',
    ...(note && { note }),
  });
  // A dialog wins, unless it belongs to a later prompt.
  if (status === 'blocked' && !turn?.hasSuccessor) return noAnswer('blocked', 'The agent shows a dialog.');
  if (turn?.ending === 'finished') return answered('done');
  if (turn?.ending === 'interrupted') return answered('error', 'The turn was interrupted.');
  if (turn?.ending === 'error')
    return noAnswer('error', `The turn ended in an error${turn.error ? `: ${turn.error}` : '.'}`);
  if (turn?.hasSuccessor)
    return noAnswer('error', 'Another prompt reached the agent before this turn ended.');
  if (!isFree(status) || mayLag) return undefined;
  if (status === 'error')
    return noAnswer('error', "The agent's screen shows that the turn ended in an error.");
  if (!turn) return undefined;
  return turn.answer === null
    ? noAnswer('error', 'The turn stopped without an answer.')
    : answered('done', 'The agent did not record the end of the turn, so the answer may be incomplete.');
}

async function recordedTurn(call: Call, terminal: TerminalHandle, sent: SentPrompt) {
  try {
    const transcript = await currentTranscript(call, terminal);
    return transcript ? turnOfPrompt(transcript.entries(), sent) : undefined;
  } catch {
    // The format is private. `answerOf` reports what is wrong with it.
    return undefined;
  }
}

async function unrecordedResult(call: Call, terminal: TerminalHandle): Promise<TurnResult> {
  const { answer, source, note } = await answerOf(call, terminal);
  return source === 'screen'
    ? { status: 'done', answer, source, note }
    : noAnswer('done', 'The agent did not record a turn for this prompt.');
}

/** Returns undefined on timeout. */
export async function awaitTurn(
  call: Call,
  terminal: TerminalHandle,
  sent: SentPrompt,
  timeoutMs: number,
): Promise<TurnResult | undefined> {
  const lagMs = (await agentOf(call, terminal))?.definition.transcript ? TRANSCRIPT_LAG_MS : 0;
  const ownInput = terminal.lastInput;
  let freeSince: number | undefined;
  const look = async () => {
    await terminal.refresh();
    if (!(await isInForeground(call, terminal, sent.agent))) return undefined;
    const { status } = await statusOf(call, terminal);
    freeSince = isFree(status) ? (freeSince ?? Date.now()) : undefined;
    // After other input, the agent may already be working on a later turn.
    if (status === 'working' && terminal.lastInput === ownInput) return undefined;
    const mayLag = freeSince === undefined || Date.now() - freeSince < lagMs;
    const result = resultOf(await recordedTurn(call, terminal, sent), status, mayLag);
    return result ?? (mayLag ? undefined : unrecordedResult(call, terminal));
  };
  return pollFor(look, { timeoutMs, maxPauseMs: POLL_MS, signal: call.signal });
}

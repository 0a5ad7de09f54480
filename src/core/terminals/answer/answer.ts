// A terminal's last answer, from its agent's transcript or else from the screen.
import { type LastTurn, lastTurn, type Message, messagesOf } from '../../agents/transcripts/last-turn.js';
import type { Ending, Usage } from '../../agents/transcripts/reader.js';
import type { Context } from '../../context.js';
import { LeasemuxError, messageOf } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import type { TerminalHandle } from '../handle.js';
import { trimScreen } from '../read.js';
import type { DetectedStatus } from '../status/observe.js';
import { statusOf } from '../status/status.js';
import { agentOf, type TerminalAgent, transcriptOf } from './conversation.js';

export interface Answer {
  /** Null if no answer follows the last prompt. With `source: "screen"`, the screen's text. */
  answer: string | null;
  prompt: string | null;
  /** When the agent recorded the prompt. */
  promptedAt: string | null;
  /** Whether the turn ended normally, so that the answer is complete. */
  finished: boolean;
  /** How the turn ended. Null while it is running, or if that is not known. */
  ending: Ending | null;
  title: string | null;
  /** The tokens of the last turn. */
  usage: Usage | null;
  source: 'transcript' | 'screen';
  /** Why the answer is missing, incomplete or taken from the screen. */
  note?: string;
  /** With `--all`, the conversation's prompts and replies, oldest first. */
  messages?: Message[];
}

/** A prompt is noted once it has been delivered, by which time a quick agent has answered it. */
const DELIVERY_MS = 1000;
const SCREEN_HISTORY_LINES = 2000;

const noTurn = { answer: null, prompt: null, promptedAt: null, finished: false, ending: null, usage: null };

/** Agents record a prompt some time after they start on it. Until then, the last turn on file is an earlier one. */
function isOutdated({ ending, updatedAt }: LastTurn, { status, since }: DetectedStatus): boolean {
  if (status === 'error') return ending === 'finished';
  return status === 'working' && ending !== null && (since ?? 0) - DELIVERY_MS > (updatedAt ?? Infinity);
}

function noteOn({ prompt, answer, ending, error }: LastTurn): string | undefined {
  if (ending === 'error') return `The turn ended in an error${error ? `: ${error}` : '.'}`;
  if (ending === 'interrupted') return 'The turn was interrupted.';
  if (ending === 'finished') return answer === null ? 'The turn ended without an answer.' : undefined;
  return prompt === null && answer === null
    ? 'This conversation has no prompt yet.'
    : 'The turn has not finished.';
}

function describeTurn(turn: LastTurn, status: DetectedStatus) {
  if (isOutdated(turn, status)) return { ...noTurn, note: 'The agent has not recorded its latest turn.' };
  const { answer, prompt, promptedAt, ending, usage } = turn;
  const note = noteOn(turn);
  return {
    answer,
    prompt,
    promptedAt: promptedAt === null ? null : new Date(promptedAt).toISOString(),
    finished: ending === 'finished',
    ending,
    usage,
    ...(note && { note }),
  };
}

async function fromScreen(
  terminal: TerminalHandle,
  { status }: DetectedStatus,
  reason: string,
): Promise<Answer> {
  // After an error, the screen still shows the previous turn's answer.
  const screen =
    status === 'error' ? '' : trimScreen(await terminal.capture({ scrollback: SCREEN_HISTORY_LINES }));
  const consequence =
    status === 'error'
      ? 'Its screen shows that the turn ended in an error.'
      : 'This is the screen, which may omit part of the answer and include earlier turns.';
  return {
    ...noTurn,
    answer: screen || null,
    finished: status === 'done' || status === 'idle',
    ending: status === 'error' ? 'error' : null,
    title: null,
    source: 'screen',
    note: `${reason} ${consequence}`,
  };
}

/** The answer, or the reason why the transcript gives none. */
async function fromTranscript(
  context: Context,
  terminal: TerminalHandle,
  agent: TerminalAgent,
  { status, all }: { status: DetectedStatus; all: boolean },
): Promise<Answer | string> {
  const { name, transcript: reader } = agent.definition;
  if (!reader) return `leasemux cannot read ${name}'s transcripts.`;
  try {
    const transcript = await transcriptOf(context, terminal, agent);
    if (!transcript) return `No transcript of ${name} is known for certain to be this terminal's.`;
    const turn = lastTurn(transcript.entries());
    if (turn.prompt === null && turn.answer === null && status.turnIsOver)
      return `${name}'s transcript has no turn that leasemux can read.`;
    return {
      ...describeTurn(turn, status),
      title: (await transcript.title?.()) ?? null,
      source: 'transcript',
      ...(all && { messages: messagesOf(transcript.entries()) }),
    };
  } catch (error) {
    // The format is private, and a new version may change it in any way.
    return `${name}'s transcript could not be read (${messageOf(error)}).`;
  }
}

/** The caller checks the scope, and masks secrets. */
export async function answerOf(
  context: Context,
  terminal: TerminalHandle,
  { all = false } = {},
): Promise<Answer> {
  const agent = await agentOf(context, terminal);
  if (!agent) {
    throw new LeasemuxError(
      'bad_input',
      `No coding agent is running in ${terminal.address}.`,
      `To see its screen, run: lmx read ${shellWord(terminal.address)}`,
    );
  }
  const status = await statusOf(context, terminal);
  const found = await fromTranscript(context, terminal, agent, { status, all });
  if (typeof found !== 'string') return found;
  return { ...(await fromScreen(terminal, status, found)), ...(all && { messages: [] }) };
}

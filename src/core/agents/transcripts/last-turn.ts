import type { Ending, Entry, Usage } from './reader.js';

export interface LastTurn {
  prompt: string | null;
  promptedAt: number | null;
  /** What the agent said after its last tool call. Null after an error. */
  answer: string | null;
  /** Null while the turn is running. */
  ending: Ending | null;
  error: string | null;
  usage: Usage | null;
  /** The time of its newest entry. */
  updatedAt: number | null;
}

export interface Message {
  role: 'user' | 'assistant';
  text: string;
}

/** One interruption can be recorded twice: on the partial answer, and as a notice. */
const isInterruption = (entry: Entry) => entry.kind === 'end' && entry.ending === 'interrupted';

function totalUsage(entries: readonly Entry[]): Usage | null {
  const counts = entries.filter((entry) => entry.kind === 'usage');
  const requests = new Map(counts.toReversed().map(({ request, usage }, index) => [request ?? index, usage]));
  const sum = (field: keyof Usage) => [...requests.values()].reduce((total, one) => total + one[field], 0);
  return counts.length > 0 ? { inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') } : null;
}

/** Reads back as far as the last prompt, so that nothing of an earlier turn can be returned. */
export function lastTurn(newestFirst: Iterable<Entry>): LastTurn {
  const entries: Entry[] = [];
  for (const entry of newestFirst) {
    entries.push(entry);
    if (entry.kind === 'prompt') break;
  }
  const prompt = entries.at(-1);
  const steps = entries.filter(({ kind }) => kind !== 'usage');
  const end = steps[0]?.kind === 'end' ? steps[0] : undefined;

  const replies: string[] = [];
  for (const step of steps) {
    // An agent can start a turn without a prompt, so an earlier end also closes the answer.
    if (step.kind === 'reply') replies.unshift(step.text);
    else if (step !== end && !(isInterruption(step) && replies.length === 0)) break;
  }
  return {
    prompt: prompt?.kind === 'prompt' ? prompt.text : null,
    promptedAt: (prompt?.kind === 'prompt' && prompt.time) || null,
    answer: (end?.ending !== 'error' && replies.join('\n\n').trimEnd()) || null,
    ending: end?.ending ?? null,
    error: end?.error ?? null,
    usage: totalUsage(entries),
    updatedAt: steps.find(({ time }) => time)?.time ?? null,
  };
}

/** The prompts and replies, oldest first. */
export function messagesOf(newestFirst: Iterable<Entry>): Message[] {
  const messages: Message[] = [];
  for (const entry of newestFirst) {
    if (entry.kind === 'prompt') messages.push({ role: 'user', text: entry.text });
    if (entry.kind === 'reply') messages.push({ role: 'assistant', text: entry.text });
  }
  return messages.reverse();
}

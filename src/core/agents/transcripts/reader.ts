// What a transcript reader is given, and what it provides.

export interface Usage {
  /** Tokens sent to the model during the turn, including cached ones. */
  inputTokens: number;
  /** Tokens that the model produced during the turn. */
  outputTokens: number;
}

export type Ending = 'finished' | 'error' | 'interrupted';

/** One step of a conversation. A `tool` entry separates the remarks before a tool call from the answer. */
export type Entry = { time?: number } & (
  | { kind: 'prompt' | 'reply'; text: string }
  | { kind: 'tool' }
  | { kind: 'end'; ending: Ending; error?: string }
  /** Entries with the same `request` repeat one count. */
  | { kind: 'usage'; usage: Usage; request?: string }
);

export interface Transcript {
  /** The id with which the agent resumes the conversation. */
  id: string;
  /** Newest first, and read only as far as they are consumed. */
  entries(): Iterable<Entry>;
  title?(): string | undefined | Promise<string | undefined>;
}

export interface DatedTranscript extends Transcript {
  startedAt: number;
  modifiedAt: number;
}

/** The agent in one pane. */
export interface AgentProcess {
  /** Its process and those that it started in the same job, parents first. Empty once it has exited. */
  pids: readonly number[];
  /** The earliest time at which it can have started. */
  startedAt: number;
  cwd: string;
  home: string;
  paneTitle: string;
  variable(name: string): string | undefined;
  openFiles(): string[];
  /** The id by which a process knows itself, which differs in a sandbox. */
  ownPid?(pid: number): number;
  /** The start time that Linux reports for a process. Undefined on other systems. */
  startTicks(pid: number): string | undefined;
}

export interface Reader {
  /** The conversation that the agent itself says this process is in. */
  ofProcess?(agent: AgentProcess): Transcript | undefined;
  withId(agent: AgentProcess, id: string): Transcript | undefined;
  /** The only conversation in its directory that has the title which the pane shows. */
  ofTitle?(agent: AgentProcess): Transcript | undefined;
  /** The conversations in the agent's directory that were written to since it started, by any process. */
  recent?(agent: AgentProcess): DatedTranscript[];
}

/** Ids become parts of paths and arguments. */
export const isConversationId = (id: string | undefined): id is string => /^\w[\w-]*$/.test(id ?? '');

/** The entries of records that are given newest first. `parse` returns one record's, oldest first. */
export function* entriesOf(
  records: Iterable<unknown>,
  parse: (record: unknown) => Entry[],
): Generator<Entry> {
  for (const record of records) yield* parse(record).reverse();
}

export const promptEntry = (text: string, time?: number): Entry[] => [{ kind: 'prompt', text, time }];

export const endEntry = (ending: Ending, time?: number, error?: string): Entry[] => [
  { kind: 'end', ending, time, error },
];

/** The entries of one message from the model. */
export function replyEntries(message: {
  text: string;
  time: number | undefined;
  callsTool: boolean;
  usage?: Usage;
  request?: string;
  ending?: Ending;
  error?: string;
}): Entry[] {
  const { text, time, callsTool, usage, request, ending, error } = message;
  const entries: Entry[] = [];
  if (usage) entries.push({ kind: 'usage', usage, request });
  if (text.trim()) entries.push({ kind: 'reply', text, time });
  if (callsTool) entries.push({ kind: 'tool', time });
  return ending ? [...entries, ...endEntry(ending, time, error)] : entries;
}

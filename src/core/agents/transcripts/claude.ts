import { join } from 'node:path';
import { claudeFolder, claudeProcess } from './claude-process.js';
import { findNearEnd, newestFile, pathsIn, recordsFromEnd } from './files.js';
import { listAt, stringAt, sumAt, textAt, timeAt, valueAt } from './json.js';
import {
  type AgentProcess,
  endEntry,
  entriesOf,
  type Entry,
  promptEntry,
  type Reader,
  replyEntries,
  type Transcript,
} from './reader.js';

const hasBlock = (record: unknown, type: string) =>
  listAt(record, 'message.content').some((block) => stringAt(block, 'type') === type);

/** Commands that Claude Code runs itself, such as /model, are recorded as the user's messages. */
const localCommand = /^<(command-name|local-command-\w+|bash-\w+)>/;
const pasteTags = /<pasted_content\b[^>]*>\n?|\n?<\/pasted_content\b[^>]*>/g;

function parseUser(record: unknown, time: number | undefined): Entry[] {
  const text = textAt(record, 'message.content');
  if (text.startsWith('[Request interrupted by user')) return endEntry('interrupted', time);
  if (hasBlock(record, 'tool_result')) return [{ kind: 'tool', time }];
  const isTyped = (stringAt(record, 'origin.kind') ?? 'human') === 'human' && !localCommand.test(text);
  const isAdded = valueAt(record, 'isMeta') === true || valueAt(record, 'isCompactSummary') === true;
  return isTyped && !isAdded ? promptEntry(text.replace(pasteTags, ''), time) : [];
}

function parseAssistant(record: unknown, time: number | undefined): Entry[] {
  const text = textAt(record, 'message.content');
  if (valueAt(record, 'isApiErrorMessage')) return endEntry('error', time, text);
  if (stringAt(record, 'message.model') === '<synthetic>') return [];
  const usage = valueAt(record, 'message.usage');
  const hasEnded = /^(end_turn|stop_sequence|refusal)$/.test(stringAt(record, 'message.stop_reason') ?? '');
  return replyEntries({
    text,
    time,
    callsTool: hasBlock(record, 'tool_use'),
    request: stringAt(record, 'message.id'),
    usage: {
      inputTokens: sumAt(usage, 'input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens'),
      outputTokens: sumAt(usage, 'output_tokens'),
    },
    ending: valueAt(record, 'isAbortedMidStream') ? 'interrupted' : hasEnded && text ? 'finished' : undefined,
  });
}

function parse(record: unknown): Entry[] {
  if (valueAt(record, 'isSidechain')) return [];
  const [type, time] = [stringAt(record, 'type'), timeAt(record, 'timestamp')];
  if (type === 'user') return parseUser(record, time);
  if (type === 'assistant') return parseAssistant(record, time);
  // A prompt that was sent during a turn, and joined it.
  const isQueuedPrompt =
    stringAt(record, 'attachment.type') === 'queued_command' &&
    stringAt(record, 'attachment.commandMode') === 'prompt';
  return isQueuedPrompt ? promptEntry(textAt(record, 'attachment.prompt'), time) : [];
}

/** Each block of a message is a line that repeats the stop reason, but the message ends only once. */
function* entriesIn(path: string): Generator<Entry> {
  let request: string | undefined;
  yield* entriesOf(recordsFromEnd(path), (record) => {
    const id = stringAt(record, 'message.id');
    const isEarlierBlock = id !== undefined && id === request;
    request = id ?? request;
    return parse(record).filter(({ kind }) => !isEarlierBlock || kind !== 'end');
  });
}

function withId(agent: AgentProcess, id: string): Transcript | undefined {
  // A project's folder is named after the directory in which the conversation began, which may have changed.
  const projects = pathsIn(join(claudeFolder(agent), 'projects'));
  const path = newestFile(projects.map((project) => join(project, `${id}.jsonl`)));
  if (!path) return undefined;
  const newest = (field: string) => findNearEnd(path, (record) => stringAt(record, field));
  return { id, entries: () => entriesIn(path), title: () => newest('customTitle') ?? newest('aiTitle') };
}

export const reader: Reader = {
  withId,
  ofProcess(agent) {
    const id = claudeProcess(agent)?.id;
    return id === undefined ? undefined : (withId(agent, id) ?? { id, entries: () => [] });
  },
};

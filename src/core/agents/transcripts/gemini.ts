import { join } from 'node:path';
import { findNearEnd, firstRecord, modifiedAt, pathsIn, readStart, recordsFromEnd } from './files.js';
import { listAt, parseJson, stringAt, sumAt, textAt, timeAt, valueAt } from './json.js';
import {
  type AgentProcess,
  type DatedTranscript,
  endEntry,
  entriesOf,
  type Entry,
  isConversationId,
  promptEntry,
  type Reader,
  replyEntries,
} from './reader.js';

const isCancellation = (message: unknown) =>
  stringAt(message, 'type') === 'info' && textAt(message, 'content').startsWith('Request cancelled');

const endsUnansweredTurn = (message: unknown) =>
  isCancellation(message) || ['user', 'error'].includes(stringAt(message, 'type') ?? '');

/**
 * The file is a log of changes to a list of messages, which this applies from the end. Gemini also removes a
 * prompt that failed or was cancelled. That one is kept, or the turn before it would appear to be the last.
 */
function* messagesFromEnd(records: Iterable<unknown>): Generator {
  const seen = new Set<unknown>();
  const removed = new Set<unknown>();
  const contents = new Map<unknown, unknown>();
  let rewind: { to: string; hasBegun: boolean } | undefined;
  for (const record of records) {
    for (const id of listAt(record, '$patch.removeIds')) removed.add(id);
    for (const update of listAt(record, '$patch.updates')) {
      const id = valueAt(update, 'id');
      if (!contents.has(id)) contents.set(id, valueAt(update, 'content'));
    }
    const to = stringAt(record, '$rewindTo');
    if (to !== undefined) rewind ??= { to, hasBegun: false };

    const replacesAll = Array.isArray(valueAt(record, '$set.messages'));
    for (const message of replacesAll ? listAt(record, '$set.messages').toReversed() : [record]) {
      const [id, type] = [stringAt(message, 'id'), stringAt(message, 'type')];
      if (id === undefined || seen.has(id)) continue;
      seen.add(id);
      if (rewind && (rewind.hasBegun || !endsUnansweredTurn(message))) {
        rewind = id === rewind.to ? undefined : { ...rewind, hasBegun: true };
        continue;
      }
      rewind = undefined;
      if (type === 'user' || !removed.has(id))
        yield { ...(message as object), content: contents.get(id) ?? valueAt(message, 'content') };
    }
    if (replacesAll) return;
  }
}

function parse(message: unknown): Entry[] {
  const [text, time] = [textAt(message, 'content', ''), timeAt(message, 'timestamp')];
  const hasPart = (name: string) => listAt(message, 'content').some((part) => valueAt(part, name));
  switch (stringAt(message, 'type') ?? '') {
    case 'user':
      if (hasPart('functionResponse')) return [{ kind: 'tool', time }];
      return text.startsWith('<session_context>') ? [] : promptEntry(text, time);
    case 'gemini': {
      const callsTool = listAt(message, 'toolCalls').length > 0 || hasPart('functionCall');
      const usage = {
        inputTokens: sumAt(message, 'tokens.input'),
        outputTokens: sumAt(message, 'tokens.output', 'tokens.thoughts'),
      };
      // Nothing marks the end of a turn, but a message is recorded only once it is complete.
      return replyEntries({
        text,
        time,
        callsTool,
        usage,
        ending: callsTool || !text ? undefined : 'finished',
      });
    }
    case 'error':
      return text.includes('API Error') ? endEntry('error', time, text) : [];
    case 'info':
      return isCancellation(message) ? endEntry('interrupted', time) : [];
    default:
      return [];
  }
}

function transcriptAt(path: string): DatedTranscript[] {
  const header = firstRecord(path);
  const id = stringAt(header, 'sessionId');
  if (!isConversationId(id) || stringAt(header, 'kind') === 'subagent') return [];
  return [
    {
      id,
      startedAt: timeAt(header, 'startTime') ?? 0,
      modifiedAt: modifiedAt(path),
      entries: () => entriesOf(messagesFromEnd(recordsFromEnd(path)), parse),
      title: () => findNearEnd(path, (record) => stringAt(record, '$set.summary')),
    },
  ];
}

const folderOf = (agent: AgentProcess) => join(agent.variable('GEMINI_CLI_HOME') ?? agent.home, '.gemini');
const chatsOf = (project: string) => pathsIn(join(project, 'chats'), '.jsonl');

export const reader: Reader = {
  withId: (agent, id) =>
    pathsIn(join(folderOf(agent), 'tmp'))
      .flatMap(chatsOf)
      .filter((path) => path.endsWith(`-${id.slice(0, 8)}.jsonl`))
      .flatMap(transcriptAt)
      .filter((transcript) => transcript.id === id)
      .sort((a, b) => b.modifiedAt - a.modifiedAt)[0],
  recent(agent) {
    const projects = valueAt(parseJson(readStart(join(folderOf(agent), 'projects.json'))), 'projects');
    const name: unknown = Object.entries(projects ?? {}).find(([directory]) => directory === agent.cwd)?.[1];
    const chats = typeof name === 'string' ? chatsOf(join(folderOf(agent), 'tmp', name)) : [];
    return chats.filter((path) => modifiedAt(path) >= agent.startedAt).flatMap(transcriptAt);
  },
};

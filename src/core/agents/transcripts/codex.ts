import { join } from 'node:path';
import { findNearEnd, firstRecord, modifiedAt, pathsIn, recordsFromEnd } from './files.js';
import { stringAt, sumAt, textAt, timeAt, valueAt } from './json.js';
import {
  type AgentProcess,
  type DatedTranscript,
  endEntry,
  entriesOf,
  type Entry,
  isConversationId,
  promptEntry,
  type Reader,
} from './reader.js';

const folderOf = (agent: AgentProcess) => agent.variable('CODEX_HOME') ?? join(agent.home, '.codex');

function parseEvent(event: unknown, time: number | undefined): Entry[] {
  switch (stringAt(event, 'type') ?? '') {
    case 'user_message':
      return promptEntry(textAt(event, 'message'), time);
    case 'item_completed':
      return stringAt(event, 'item.type') === 'UserMessage'
        ? promptEntry(textAt(event, 'item.content'), time)
        : [];
    case 'turn_aborted':
      return endEntry('interrupted', time);
    case 'task_complete': {
      if (valueAt(event, 'error')) return endEntry('error', time, stringAt(event, 'error.message'));
      const text = stringAt(event, 'last_agent_message');
      return [...(text ? [{ kind: 'reply', text, time } as const] : []), ...endEntry('finished', time)];
    }
    // The prompt is recorded a moment later. Until then, the previous turn's answer must not be the last entry.
    case 'task_started':
      return [{ kind: 'tool', time }];
    default:
      return [];
  }
}

function parse(record: unknown): Entry[] {
  const payload = valueAt(record, 'payload');
  if (stringAt(record, 'type') === 'event_msg') return parseEvent(payload, timeAt(record, 'timestamp'));
  if (stringAt(record, 'type') !== 'token_usage_record') return [];
  const usage = {
    inputTokens: sumAt(payload, 'usage.input_tokens'),
    outputTokens: sumAt(payload, 'usage.output_tokens'),
  };
  return [{ kind: 'usage', usage, request: stringAt(payload, 'response_id') }];
}

/** Empty for a subagent's file, whose `source` is an object. */
function transcriptAt(agent: AgentProcess, path: string): (DatedTranscript & { cwd?: string })[] {
  const header = valueAt(firstRecord(path), 'payload');
  const id = stringAt(header, 'id');
  if (!isConversationId(id) || typeof valueAt(header, 'source') === 'object') return [];
  const nameOf = (record: unknown) =>
    stringAt(record, 'id') === id ? stringAt(record, 'thread_name') : undefined;
  return [
    {
      id,
      cwd: stringAt(header, 'cwd'),
      startedAt: timeAt(header, 'timestamp') ?? 0,
      modifiedAt: modifiedAt(path),
      entries: () => entriesOf(recordsFromEnd(path), parse),
      title: () => findNearEnd(join(folderOf(agent), 'session_index.jsonl'), nameOf),
    },
  ];
}

/** The files are in sessions/YEAR/MONTH/DAY. */
function allFiles(agent: AgentProcess): string[] {
  const months = pathsIn(join(folderOf(agent), 'sessions')).flatMap((year) => pathsIn(year));
  return months.flatMap((month) => pathsIn(month)).flatMap((day) => pathsIn(day, '.jsonl'));
}

export const reader: Reader = {
  // After /clear, Codex keeps the old file open too.
  ofProcess: (agent) =>
    agent
      .openFiles()
      .filter((path) => /\/rollout-[^/]+\.jsonl$/.test(path))
      .flatMap((path) => transcriptAt(agent, path))
      .sort((a, b) => b.modifiedAt - a.modifiedAt)[0],
  withId: (agent, id) =>
    allFiles(agent)
      .filter((path) => path.endsWith(`-${id}.jsonl`))
      .flatMap((path) => transcriptAt(agent, path))[0],
  recent: (agent) =>
    allFiles(agent)
      .filter((path) => modifiedAt(path) >= agent.startedAt)
      .flatMap((path) => transcriptAt(agent, path))
      .filter(({ cwd }) => cwd === agent.cwd),
};

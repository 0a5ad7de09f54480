import { join } from 'node:path';
import { findNearEnd, firstRecord, modifiedAt, pathsIn, recordsFromEnd } from './files.js';
import { listAt, stringAt, sumAt, textAt, timeAt, valueAt } from './json.js';
import {
  type AgentProcess,
  type DatedTranscript,
  type Ending,
  entriesOf,
  type Entry,
  isConversationId,
  promptEntry,
  type Reader,
  replyEntries,
} from './reader.js';

const endings = new Map<unknown, Ending>([
  ['stop', 'finished'],
  ['length', 'finished'],
  ['error', 'error'],
  ['aborted', 'interrupted'],
]);

/** The file is a tree. The conversation is the path from its last record to the root. */
function* currentBranch(records: Iterable<unknown>): Generator {
  let parent: unknown;
  for (const record of records) {
    if (parent !== undefined && valueAt(record, 'id') !== parent) continue;
    parent = valueAt(record, 'parentId');
    yield record;
  }
}

function parse(record: unknown): Entry[] {
  const message = valueAt(record, 'message');
  const [text, time] = [textAt(message, 'content'), timeAt(record, 'timestamp')];
  if (stringAt(message, 'role') === 'user') return promptEntry(text, time);
  if (stringAt(message, 'role') !== 'assistant') return [];
  const ending = endings.get(valueAt(message, 'stopReason'));
  return replyEntries({
    text,
    time,
    callsTool: listAt(message, 'content').some((part) => stringAt(part, 'type') === 'toolCall'),
    usage: {
      inputTokens: sumAt(message, 'usage.input', 'usage.cacheRead', 'usage.cacheWrite'),
      outputTokens: sumAt(message, 'usage.output'),
    },
    ending,
    error: ending === 'error' ? stringAt(message, 'errorMessage') : undefined,
  });
}

function transcriptAt(path: string): (DatedTranscript & { cwd?: string })[] {
  const header = firstRecord(path);
  const id = stringAt(header, 'id');
  if (!isConversationId(id)) return [];
  const nameOf = (record: unknown) =>
    stringAt(record, 'type') === 'session_info' ? stringAt(record, 'name') : undefined;
  return [
    {
      id,
      cwd: stringAt(header, 'cwd'),
      startedAt: timeAt(header, 'timestamp') ?? 0,
      modifiedAt: modifiedAt(path),
      entries: () => entriesOf(currentBranch(recordsFromEnd(path)), parse),
      title: () => findNearEnd(path, nameOf),
    },
  ];
}

function allFiles(agent: AgentProcess): string[] {
  const chosen = agent.variable('PI_CODING_AGENT_SESSION_DIR');
  const root = agent.variable('PI_CODING_AGENT_DIR') ?? join(agent.home, '.pi/agent');
  return (chosen ? [chosen] : pathsIn(join(root, 'sessions'))).flatMap((folder) => pathsIn(folder, '.jsonl'));
}

export const reader: Reader = {
  withId: (agent, id) =>
    allFiles(agent)
      .filter((path) => path.endsWith(`_${id}.jsonl`))
      .flatMap(transcriptAt)[0],
  recent: (agent) =>
    allFiles(agent)
      .filter((path) => modifiedAt(path) >= agent.startedAt)
      .flatMap(transcriptAt)
      .filter(({ cwd }) => cwd === agent.cwd),
};

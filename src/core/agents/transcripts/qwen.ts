import { basename, join } from 'node:path';
import { findNearEnd, modifiedAt, newestFile, pathsIn, readStart, recordsFromEnd } from './files.js';
import { listAt, parseJson, stringAt, sumAt, textAt, timeAt, valueAt } from './json.js';
import {
  type AgentProcess,
  endEntry,
  type Entry,
  promptEntry,
  type Reader,
  replyEntries,
  type Transcript,
} from './reader.js';

const RUNTIME_FILE = '.runtime.json';

const telemetryOf = (record: unknown) =>
  (valueAt(record, 'systemPayload.uiEvent') ?? {}) as Record<string, unknown>;

/** `previous` is the record before it in the file. */
function parse(record: unknown, previous: unknown): Entry[] {
  if (valueAt(record, 'isSidechain')) return [];
  const [text, time] = [textAt(record, 'message.parts', ''), timeAt(record, 'timestamp')];
  switch (stringAt(record, 'type') ?? '') {
    case 'user':
      return promptEntry(text, time);
    case 'assistant': {
      const callsTool = listAt(record, 'message.parts').some((part) => valueAt(part, 'functionCall'));
      const usage = {
        inputTokens: sumAt(record, 'usageMetadata.promptTokenCount'),
        outputTokens: sumAt(record, 'usageMetadata.candidatesTokenCount'),
      };
      // The partial text of an interrupted answer has no token counts, and follows no completed request.
      const isComplete =
        valueAt(record, 'usageMetadata') ?? telemetryOf(previous)['event.name'] === 'qwen-code.api_response';
      const ending = isComplete ? 'finished' : 'interrupted';
      return replyEntries({ text, time, callsTool, usage, ending: callsTool ? undefined : ending });
    }
    case 'system': {
      const event = telemetryOf(record);
      const isError =
        event['event.name'] === 'qwen-code.api_error' &&
        /#\d+$/.test(stringAt(event, 'prompt_id') ?? '') &&
        !event.subagent_name;
      return isError ? endEntry('error', time, stringAt(event, 'error_message')) : [];
    }
    default:
      return [];
  }
}

function* entriesIn(path: string): Generator<Entry> {
  let later: unknown;
  for (const record of recordsFromEnd(path)) {
    yield* parse(later, record).reverse();
    later = record;
  }
  yield* parse(later, undefined).reverse();
}

function chatFolders(agent: AgentProcess): string[] {
  const folder =
    agent.variable('QWEN_RUNTIME_DIR') ?? agent.variable('QWEN_HOME') ?? join(agent.home, '.qwen');
  return pathsIn(join(folder, 'projects')).map((project) => join(project, 'chats'));
}

const transcriptAt = (path: string): Transcript => ({
  id: basename(path, '.jsonl'),
  entries: () => entriesIn(path),
  title: () => findNearEnd(path, (record) => stringAt(record, 'systemPayload.customTitle')),
});

export const reader: Reader = {
  ofProcess(agent) {
    const own = chatFolders(agent)
      .flatMap((folder) => pathsIn(folder, RUNTIME_FILE))
      .filter((path) => modifiedAt(path) >= agent.startedAt)
      .filter((path) => agent.pids.includes(sumAt(parseJson(readStart(path)), 'pid')));
    const path = newestFile(own);
    return path === undefined ? undefined : transcriptAt(`${path.slice(0, -RUNTIME_FILE.length)}.jsonl`);
  },
  withId(agent, id) {
    const path = newestFile(chatFolders(agent).map((folder) => join(folder, `${id}.jsonl`)));
    return path === undefined ? undefined : transcriptAt(path);
  },
};

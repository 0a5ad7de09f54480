import { basename, dirname, join } from 'node:path';
import { modifiedAt, newestFile, pathsIn, readStart, recordsFromEnd } from './files.js';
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

function parse(record: unknown): Entry[] {
  const [data, time] = [valueAt(record, 'data'), timeAt(record, 'timestamp')];
  // A subagent's events are in the same file.
  if (valueAt(record, 'agentId') ?? valueAt(data, 'parentToolCallId')) return [];
  const text = textAt(data, 'content');
  switch (stringAt(record, 'type') ?? '') {
    case 'user.message':
      return promptEntry(text, time);
    case 'assistant.message': {
      const callsTool = listAt(data, 'toolRequests').length > 0;
      return replyEntries({ text, time, callsTool, ending: callsTool ? undefined : 'finished' });
    }
    case 'session.usage_record': {
      const usage = {
        inputTokens: sumAt(data, 'usage.inputTokens'),
        outputTokens: sumAt(data, 'usage.outputTokens'),
      };
      return [{ kind: 'usage', usage }];
    }
    case 'session.error':
      return endEntry('error', time, stringAt(data, 'message'));
    case 'abort':
      return endEntry('interrupted', time);
    default:
      return [];
  }
}

async function titleIn(folder: string): Promise<string | undefined> {
  const { parseDocument } = await import('yaml');
  const name: unknown = parseDocument(readStart(join(folder, 'workspace.yaml'))).get('name');
  return typeof name === 'string' ? name : undefined;
}

const sessionsOf = (agent: AgentProcess) =>
  join(agent.variable('COPILOT_HOME') ?? join(agent.home, '.copilot'), 'session-state');

const transcriptIn = (folder: string): Transcript => ({
  id: basename(folder),
  entries: () => entriesOf(recordsFromEnd(join(folder, 'events.jsonl')), parse),
  title: () => titleIn(folder),
});

export const reader: Reader = {
  ofProcess(agent) {
    const locks = pathsIn(sessionsOf(agent)).flatMap((folder) =>
      agent.pids.map((pid) => join(folder, `inuse.${pid}.lock`)),
    );
    const lock = newestFile(locks.filter((path) => modifiedAt(path) >= agent.startedAt));
    return lock === undefined ? undefined : transcriptIn(dirname(lock));
  },
  withId(agent, id) {
    const folder = join(sessionsOf(agent), id);
    return modifiedAt(join(folder, 'events.jsonl')) ? transcriptIn(folder) : undefined;
  },
};

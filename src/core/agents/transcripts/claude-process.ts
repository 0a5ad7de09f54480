// Claude Code publishes each process's conversation and status in sessions/PID.json.
import { join } from 'node:path';
import { readStart } from './files.js';
import { parseJson, stringAt, timeAt, valueAt } from './json.js';
import { type AgentProcess, isConversationId } from './reader.js';

export interface ClaudeProcess {
  id: string;
  /** `idle`, `busy` or `waiting`. */
  status: string | undefined;
  waitingFor: string | undefined;
}

export const claudeFolder = (agent: AgentProcess) =>
  agent.variable('CLAUDE_CONFIG_DIR') ?? join(agent.home, '.claude');

export function claudeProcess(agent: AgentProcess): ClaudeProcess | undefined {
  for (const pid of agent.pids) {
    const ownPid = agent.ownPid?.(pid) ?? pid;
    const file = parseJson(readStart(join(claudeFolder(agent), 'sessions', `${ownPid}.json`)));
    const id = stringAt(file, 'sessionId');
    // The file outlives a process that is killed, and pids are reused.
    const [published, actual] = [stringAt(file, 'procStart'), agent.startTicks(pid)];
    const isCurrent =
      published && actual ? published === actual : (timeAt(file, 'startedAt') ?? 0) >= agent.startedAt;
    if (valueAt(file, 'pid') === ownPid && isCurrent && isConversationId(id))
      return { id, status: stringAt(file, 'status'), waitingFor: stringAt(file, 'waitingFor') };
  }
  return undefined;
}

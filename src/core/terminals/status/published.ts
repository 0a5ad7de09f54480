import type { Classification } from '../../agents/classify.js';
import { withPublishedStatus } from '../../agents/published-status.js';
import { claudeProcess } from '../../agents/transcripts/claude-process.js';
import type { Context } from '../../context.js';
import { orUnknown, UNKNOWN } from '../../system/processes.js';
import { agentProcess } from '../answer/agent-process.js';
import type { TerminalHandle } from '../handle.js';

/** Adds the status in Claude Code's own file for the process, if it has one. */
export function addPublishedStatus(
  context: Context,
  terminal: TerminalHandle,
  pid: number,
  screen: Classification,
): Classification {
  const published = orUnknown(() => claudeProcess(agentProcess(context, terminal, pid)));
  return published === UNKNOWN ? screen : withPublishedStatus(screen, published);
}

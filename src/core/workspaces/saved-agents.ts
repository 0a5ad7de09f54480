// What a save keeps about the agents that were started by typing in a shell.
import { agentPrograms, ignoringConfigErrors } from '../agents/catalogue.js';
import { agentProcessIn } from '../agents/recognise.js';
import { argumentsOf, optionsIn, resumeArgs } from '../agents/resume-arguments.js';
import { lastTurn } from '../agents/transcripts/last-turn.js';
import type { Context } from '../context.js';
import { isMasked, maskedLine } from '../redact.js';
import type { SavedAgent } from '../store/terminal-records.js';
import { foregroundOf } from '../system/processes.js';
import { agentOf, type TerminalAgent, transcriptOf } from '../terminals/answer/conversation.js';
import type { TerminalHandle } from '../terminals/handle.js';

/** An agent cannot resume a conversation that has had no prompt. */
async function resumableId(context: Context, terminal: TerminalHandle, agent: TerminalAgent) {
  const transcript = agent.definition.resume?.length
    ? await transcriptOf(context, terminal, agent)
    : undefined;
  return transcript && lastTurn(transcript.entries()).prompt !== null ? transcript.id : undefined;
}

export async function savedAgentOf(
  caller: Context,
  terminal: TerminalHandle,
): Promise<SavedAgent | undefined> {
  const context = ignoringConfigErrors(caller);
  const agent = await agentOf(context, terminal);
  const foreground = foregroundOf(terminal.pid);
  const found = foreground && agentProcessIn(foreground, await agentPrograms(context));
  if (!agent || !found) return undefined;
  const { definition } = agent;
  const args = argumentsOf(found.argv);
  // A transcript that cannot be read must not fail the save.
  const id = await resumableId(context, terminal, agent).catch(() => undefined);
  if (id === undefined) return { command: maskedLine([definition.command, ...args]), resumes: false };
  const { options, isCertain } = optionsIn(definition, args);
  const command = maskedLine([definition.command, ...resumeArgs(definition, id), ...options]);
  return { command, resumes: isCertain && !isMasked(command), conversationId: id };
}

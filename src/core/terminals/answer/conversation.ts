// Finds the conversation that a terminal's agent is in.
import { type Agent, agentNamed, agentPrograms } from '../../agents/catalogue.js';
import { conversationIdAt } from '../../agents/launching.js';
import { agentProcessIn } from '../../agents/recognise.js';
import { conversationIdInArgs } from '../../agents/resume-arguments.js';
import { identify } from '../../agents/transcripts/identify.js';
import type { AgentProcess, Transcript } from '../../agents/transcripts/reader.js';
import { readerNamed } from '../../agents/transcripts/table.js';
import type { Context } from '../../context.js';
import { terminalRecords } from '../../store/terminal-records.js';
import { pidOf } from '../../system/identity.js';
import { cwdOf, foregroundOf, processes } from '../../system/processes.js';
import { foldersOf } from '../folders.js';
import type { TerminalHandle } from '../handle.js';
import { isSandboxed } from '../sandboxed.js';
import { runningAgent } from '../status/agent-screen.js';
import { agentProcess } from './agent-process.js';

/** A list asks for the task every few seconds, so a very long turn is not read to its start. */
const MAX_ENTRIES_TO_PROMPT = 1000;

export interface TerminalAgent {
  definition: Agent;
  /** Undefined if it has exited, or is hidden by a sandbox. */
  pid: number | undefined;
  /** It is the one that the terminal was launched with. */
  isLaunched: boolean;
}

/** The agent that runs in a terminal, or that the terminal was launched with and has exited. */
export async function agentOf(context: Context, terminal: TerminalHandle): Promise<TerminalAgent | null> {
  const running = await runningAgent(context, terminal, terminal.exited ? null : foregroundOf(terminal.pid));
  const { codingAgent, process: launched } = terminal.record ?? {};
  const isOriginal = codingAgent !== undefined && (!launched || pidOf(launched) === terminal.pid);
  if (running) {
    const isLaunched = isOriginal && (running.pid === terminal.pid || isSandboxed(context.store, terminal));
    const definition = await agentNamed(context, isLaunched ? codingAgent.agent : running.name);
    return { definition, pid: running.pid, isLaunched };
  }
  if (!isOriginal) return null;
  return { definition: await agentNamed(context, codingAgent.agent), pid: undefined, isLaunched: true };
}

async function directoryCheck(context: Context, { name }: Agent, { pids, cwd }: AgentProcess) {
  const programs = await agentPrograms(context);
  return () =>
    processes
      .all()
      .filter(
        ({ pid, group, foregroundGroup }) => pid === group && foregroundGroup > 0 && !pids.includes(pid),
      )
      .some(
        ({ pid }) =>
          agentProcessIn({ pid, argv: processes.argv(pid) }, programs)?.name === name &&
          (cwdOf(pid) ?? cwd) === cwd,
      );
}

/** The terminal's transcript, only if it is certain which one that is. */
export async function transcriptOf(
  context: Context,
  terminal: TerminalHandle,
  { definition, pid, isLaunched }: TerminalAgent,
): Promise<Transcript | undefined> {
  if (!definition.transcript) return undefined;
  const agent = agentProcess(context, terminal, pid);
  const recordedId = isLaunched ? conversationIdAt(terminal.folders.root) : null;
  return identify(await readerNamed(definition.transcript), agent, {
    knownId: recordedId ?? (pid === undefined ? undefined : conversationIdInArgs(processes.argv(pid))),
    restoredId: terminal.record?.resumedConversation,
    otherIds: () =>
      [...terminalRecords(context.store).values()]
        .filter(({ id, codingAgent }) => codingAgent && id !== terminal.record?.id)
        .flatMap(({ id }) => conversationIdAt(foldersOf(context, id).root) ?? []),
    sharesDirectory: await directoryCheck(context, definition, agent),
    screen: () => terminal.capture(),
  });
}

/** Like `transcriptOf`, for whichever agent the terminal has now. */
export async function currentTranscript(
  context: Context,
  terminal: TerminalHandle,
): Promise<Transcript | undefined> {
  const agent = await agentOf(context, terminal);
  return agent ? transcriptOf(context, terminal, agent) : undefined;
}

/** For a caller that can do without: an agent's private format may change in any way. */
export async function conversationOf(
  context: Context,
  terminal: TerminalHandle,
): Promise<{ id: string; title: string | null } | null> {
  try {
    const transcript = await currentTranscript(context, terminal);
    return transcript ? { id: transcript.id, title: (await transcript.title?.()) ?? null } : null;
  } catch {
    return null;
  }
}

/** What the terminal's agent is working on: its conversation's title, or else the last prompt. */
export async function taskOf(context: Context, terminal: TerminalHandle): Promise<string | null> {
  try {
    const transcript = await currentTranscript(context, terminal);
    if (!transcript) return null;
    const title = await transcript.title?.();
    if (title) return title;
    let read = 0;
    for (const entry of transcript.entries()) {
      if (entry.kind === 'prompt') return entry.text;
      if (++read > MAX_ENTRIES_TO_PROMPT) break;
    }
    return null;
  } catch {
    return null;
  }
}

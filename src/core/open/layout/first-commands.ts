// Starting the helper that types startup commands takes longer than a quick shell does. So `open` itself types the
// first command of each shell that is soon at its prompt, and leaves the rest to the helper.
import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { asFailure } from '../../errors.js';
import { redact } from '../../redact.js';
import { appendEvent, type Entry } from '../../store/journal.js';
import { isDirectory, makeFolder } from '../../system/files.js';
import { hasExited, unknownIfUnavailable } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { checkText, send } from '../../terminals/input/send.js';
import { hasStarted, mayRetry, type PaneCommands } from '../../terminals/input/startup-commands.js';
import {
  claimCommand,
  endPasting,
  endTyping,
  OPENER,
  pastingFolderOf,
  releaseClaim,
} from '../../terminals/input/startup-progress.js';
import { policyFor } from '../../terminals/policy.js';
import { noteDeclaredCommands } from '../../terminals/shell/last-command.js';
import { shellState } from '../../terminals/shell/state.js';
import { BatchingTmux } from '../../tmux/batching.js';
import { loadInventory, type WorkspaceHandle } from '../../workspaces/inventory.js';
import { noteText } from '../../workspaces/send-notes.js';

const PROMPT_TIMEOUT_MS = 400;
/** About as many writes as fit in one of tmux's command lists. */
const MAX_PANES = 8;

/** Only a shell that is started with our hooks has this folder. */
const mayBeQuick = ({ folders, commands }: PaneCommands) =>
  isDirectory(folders.shell) && commands[0]?.sleepBeforeMs === 0;

async function awaitPrompts(jobs: readonly PaneCommands[]): Promise<Set<PaneCommands>> {
  const ready = new Set<PaneCommands>();
  const since = Date.now();
  const check = async () => {
    for (const job of jobs) {
      if (ready.has(job) || shellState(job, job.pid)?.phase !== 'prompt') continue;
      if ((await hasStarted(job, since).catch(unknownIfUnavailable)) === true) ready.add(job);
    }
    return jobs.every((job) => ready.has(job) || hasExited(job.pid));
  };
  await pollFor(check, { timeoutMs: PROMPT_TIMEOUT_MS, maxPauseMs: 4 });
  return ready;
}

/** Does what the `send` operation does once it has found the terminal. */
async function sendAndJournal(
  opening: Call,
  { root }: WorkspaceHandle,
  terminal: TerminalHandle,
  { text, enter }: DeclaredCommand,
): Promise<void> {
  const entry: Entry = {
    actor: opening.actor,
    action: 'send',
    terminal: terminal.address,
    fence: null,
    outcome: '',
  };
  const call: Call = { ...opening, signal: undefined, note: (facts) => Object.assign(entry, facts) };
  try {
    checkText(text);
    const policy = await policyFor(call, terminal, root, 'change');
    await noteText(call, terminal, text);
    entry.outcome = await send(call, terminal, { text, keys: enter ? ['Enter'] : [] }, policy);
  } catch (error) {
    entry.outcome = asFailure(error).code;
    throw error;
  } finally {
    appendEvent(call.store, redact(entry, call.secrets));
  }
}

/** Returns what is left for the helper. */
async function typeFirst(job: PaneCommands, type: () => Promise<void>): Promise<PaneCommands[]> {
  const { folders, commands } = job;
  if (!claimCommand(folders, 0, OPENER)) return [];
  const promptsAtLastCommand = shellState(job, job.pid)?.prompts ?? 1;
  if (commands[0]?.enter) noteDeclaredCommands(folders, 1);
  try {
    await type();
    if (commands.length > 1) return [{ ...job, from: 1, promptsAtLastCommand }];
  } catch (error) {
    if (mayRetry(error)) {
      releaseClaim(folders, { position: 0 });
      return [job];
    }
  }
  endTyping(folders);
  return [];
}

/** Call it under the root's lock. Returns the jobs that are left. */
export async function typeFirstCommands(
  opening: Call,
  { sessionId, instance }: WorkspaceHandle,
  jobs: readonly PaneCommands[],
): Promise<PaneCommands[]> {
  const ready = await awaitPrompts(jobs.filter(mayBeQuick).slice(0, MAX_PANES));
  const [first] = ready;
  if (!first) return [...jobs];
  const call = {
    ...opening,
    tmux: new BatchingTmux(opening.tmux, makeFolder(pastingFolderOf(first.folders))),
  };
  // Listed again, so that the gate sees whether the user has begun to type.
  const { workspaces } = await loadInventory(call, { sessionId });
  const workspace = workspaces.find((one) => one.sessionId === sessionId && one.instance === instance);
  const typing = jobs.map(async (job) => {
    const [command] = job.commands;
    const terminal = workspace?.terminals.find(({ paneId, pid }) => paneId === job.paneId && pid === job.pid);
    if (!workspace || !terminal || !command || !ready.has(job)) return [job];
    return typeFirst(job, () => sendAndJournal(call, workspace, terminal, command));
  });
  return (await Promise.all(typing).finally(() => endPasting(first.folders))).flat();
}

// Types a layout's startup commands, timed so that none is lost.
import type { DeclaredCommand } from '../../config/layout/layout.js';
import { isFailure } from '../../errors.js';
import { isProvenDead, type ProcessIdentity } from '../../system/identity.js';
import { orUnknown, UNKNOWN, unknownIfUnavailable } from '../../system/processes.js';
import { hasBlockedReader, ttyMode } from '../../system/tty.js';
import { pause, pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import { noteDeclaredCommands } from '../shell/last-command.js';
import { asHookedShell } from '../shell/quoting.js';
import { foregroundShell } from '../shell/state.js';
import { isAssumedToRead, isInReadline, startingShell } from './readiness.js';
import { claimCommand, endTyping } from './startup-progress.js';

export interface PaneCommands extends Pick<TerminalHandle, 'address' | 'pid' | 'tty' | 'folders'> {
  paneId: string;
  process: ProcessIdentity;
  commands: readonly DeclaredCommand[];
  /** The index of the first command that has not been typed yet. */
  from: number;
  /** Set if the command before that has just been typed: how many prompts the shell had shown then. */
  promptsAtLastCommand?: number;
}

export interface StartupCommands {
  socket: string;
  instance?: string;
  /** Undefined when acting as the user. */
  agent?: string;
  jobs: PaneCommands[];
}

export type Send = (paneId: string, command: DeclaredCommand) => Promise<unknown>;

/** If a program shows no sign of reading for this long, its input is typed ahead. */
const TYPE_AHEAD_MS = 2000;
/** Without hooks there is no way to tell when a shell has accepted a line, so pause this long. */
const UNHOOKED_GAP_MS = 50;
const RETRY_PAUSES_MS = [250, 1000, 2000, 4000, 8000, 15_000, 30_000];

async function isReading({ tty }: PaneCommands): Promise<boolean> {
  return hasBlockedReader(tty) || (await ttyMode(tty))?.canonical === false;
}

/** Null without hooks, or if the processes cannot be listed. */
function stateOf(job: PaneCommands) {
  const shell = orUnknown(() => foregroundShell(job));
  return shell === UNKNOWN ? null : shell?.state;
}

/** A process reading the terminal does not imply a prompt: an rc file may be asking a question. */
export async function hasStarted(job: PaneCommands, since: number): Promise<boolean> {
  if (isInReadline(job)) return true;
  // Read first: once an instant prompt has changed the mode, it is known whether the shell gets hooks.
  const mode = await ttyMode(job.tty);
  const shell = startingShell(job);
  if (!shell) {
    const isDue = Date.now() - since > 5 * TYPE_AHEAD_MS || (await isReading(job));
    // The process may have exec'd a shell during the check.
    return isDue && !startingShell(job);
  }
  if (shell.getsHooks && shell.state?.phase !== 'prompt') return false;
  if (isAssumedToRead(job)) return true;
  if (!asHookedShell(shell.name)) return isReading(job);
  // bash's `read -n` also uses raw mode, but unlike readline it leaves CR-to-LF translation on.
  const isEditing = mode?.canonical === false && (shell.name !== 'bash' || !mode.translatesEnter);
  // bash stays in canonical mode if line editing is disabled or TERM is dumb.
  return isEditing || (shell.getsHooks && hasBlockedReader(job.tty));
}

/**
 * Waits until the shell has started the command, because bracketed paste depends on the foreground program.
 */
async function awaitCommandStart(job: PaneCommands, promptsBefore: number | undefined): Promise<void> {
  const hasAcceptedLine = () => {
    const state = stateOf(job);
    return state?.phase !== 'prompt' || state.prompts !== promptsBefore;
  };
  if (promptsBefore === undefined) await pause(UNHOOKED_GAP_MS);
  else await pollFor(hasAcceptedLine, { timeoutMs: TYPE_AHEAD_MS });
  await pollFor(() => isReading(job), { timeoutMs: TYPE_AHEAD_MS, maxPauseMs: 200 });
}

/** Whether a send was refused for now, with nothing typed. */
export const mayRetry = (error: unknown) =>
  isFailure(error, 'lease_held', 'person_typing', 'terminal_starting', 'line_too_long') &&
  error.details.typed === undefined;

async function sendWithRetries(job: PaneCommands, command: DeclaredCommand, send: Send): Promise<unknown> {
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      return await send(job.paneId, command);
    } catch (error) {
      if (!mayRetry(error)) throw error;
    }
    await pause(pauseMs);
    requireAlive(job);
  }
  return send(job.paneId, command);
}

function requireAlive(job: PaneCommands): true {
  if (isProvenDead(job.process)) throw new Error('its program has exited.');
  return true;
}

export async function sendPaneCommands(job: PaneCommands, send: Send): Promise<void> {
  // On an error too, the remaining commands are dropped, so that a later `open` does not type them.
  const outcome = await typeInOrder(job, send).catch(() => 'ended');
  if (outcome === 'ended') endTyping(job.folders);
}

async function typeInOrder(job: PaneCommands, send: Send): Promise<'ended' | 'taken over'> {
  const since = Date.now();
  const isReady = async () =>
    requireAlive(job) && (await hasStarted(job, since).catch(unknownIfUnavailable)) === true;
  const previous = job.commands[job.from - 1];
  if (previous && job.promptsAtLastCommand !== undefined)
    await awaitNextTurn(job, previous, job.promptsAtLastCommand);
  else await pollFor(isReady, { timeoutMs: Infinity, maxPauseMs: 200 });
  for (const [position, command] of [...job.commands.entries()].slice(job.from)) {
    await sleep(job, command.sleepBeforeMs);
    if (!claimCommand(job.folders, position)) return 'taken over';
    const prompts = stateOf(job)?.prompts;
    if (command.enter) noteDeclaredCommands(job.folders, position + 1);
    await sendWithRetries(job, command, send);
    if (position < job.commands.length - 1) await awaitNextTurn(job, command, prompts);
  }
  return 'ended';
}

async function awaitNextTurn(job: PaneCommands, typed: DeclaredCommand, prompts?: number): Promise<void> {
  await sleep(job, typed.sleepAfterMs);
  if (typed.enter) await awaitCommandStart(job, prompts);
}

/** Throws when the pane's process exits, so that this helper never outlives its workspace. */
async function sleep(job: PaneCommands, timeoutMs: number): Promise<void> {
  await pollFor(() => !requireAlive(job), { timeoutMs, maxPauseMs: 500 });
}

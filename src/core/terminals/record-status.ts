import type { Turn } from '../agents/turns.js';
import type { Context } from '../context.js';
import { isFailure } from '../errors.js';
import { ensureWatcher } from '../events/ensure-watcher.js';
import { isRunning, recordFailure, recordSighting } from '../events/record.js';
import { readRecorded } from '../store/recorded-statuses.js';
import { updateNote } from '../store/terminal-notes.js';
import type { CommandFailure, Status } from '../types.js';
import { finalStatus, type TerminalHandle } from './handle.js';

const AGENT_STARTUP_MS = 30_000;

type Statuses = ReadonlyMap<
  TerminalHandle,
  { status: Status; agent: string | null; failure?: CommandFailure }
>;

/** Until the server has an instance id, a pane's id could be one from an earlier server. */
const hasUniqueId = ({ id, paneId }: TerminalHandle) => id !== paneId;

/** Records the changes among statuses that were accurate at `asOf`, and starts the watcher if there is an agent. */
export function recordStatuses(context: Context, statuses: Statuses, asOf: number): void {
  for (const [terminal, { status, agent, failure }] of statuses) {
    if (status === 'exited' || !hasUniqueId(terminal)) continue;
    const { id, address, pid } = terminal;
    // A program that has just exited looks like an unknown one, until tmux notices.
    const isReliable = () => isRunning(pid) === true;
    recordSighting(context, id, { address, pid, status, agent, exitCode: null }, { asOf, isReliable });
    if (failure) recordFailure(context, terminal, failure);
  }
  if ([...statuses].some(([terminal, { agent }]) => hasAgent(terminal, agent))) ensureWatcher(context);
}

/** tmux marks a pane as dead before it has the exit status. Undefined if the status may still come. */
async function settledExitCode(terminal: TerminalHandle): Promise<number | null | undefined> {
  const { exitCode, pid } = terminal;
  if (exitCode !== null) return exitCode;
  if (isRunning(pid) !== false) return undefined;
  try {
    await terminal.refresh();
    return terminal.pid === pid ? await finalStatus(terminal) : undefined;
  } catch (error) {
    // Only the owner of a headless terminal knows its status.
    if (isFailure(error, 'not_found', 'not_allowed')) return undefined;
    throw error;
  }
}

export async function recordExits(context: Context, terminals: readonly TerminalHandle[]): Promise<void> {
  if (context.store.outage) return;
  for (const terminal of terminals.filter((one) => one.exited && hasUniqueId(one))) {
    const { id, address, pid } = terminal;
    const last = readRecorded(context.store, id)?.value;
    if (last?.status === 'exited' && last.pid === pid) continue;
    const exitCode = await settledExitCode(terminal);
    if (exitCode !== undefined)
      recordSighting(
        context,
        id,
        { address, pid, status: 'exited', agent: null, exitCode },
        { asOf: Date.now() },
      );
  }
}

/** A launched agent counts from the start, before its process can be recognised. */
export function hasAgent({ exited, record }: TerminalHandle, agent: string | null): boolean {
  const isNew = record !== undefined && Date.now() - record.createdAt < AGENT_STARTUP_MS;
  return agent !== null || (!exited && isNew && record.codingAgent !== undefined);
}

/** Changes an agent's turn on a prompt or a viewing, and records the status at once, since it may not last. */
export function updateTurn(
  context: Context,
  terminal: TerminalHandle,
  update: (turn: Turn | undefined) => Turn,
  agent = readRecorded(context.store, terminal.id)?.value.agent,
): void {
  const { value, changed } = updateNote<Turn>(context.store, terminal.id, 'turn', (note) =>
    update(note?.value),
  );
  if (changed && agent)
    recordStatuses(context, new Map([[terminal, { status: value.status, agent }]]), Date.now());
}

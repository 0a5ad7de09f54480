import type { Turn } from '../agents/turns.js';
import type { Context } from '../context.js';
import { ensureWatcher } from '../events/ensure-watcher.js';
import { recordSighting } from '../events/record.js';
import { readRecorded } from '../store/recorded-statuses.js';
import { updateNote } from '../store/terminal-notes.js';
import { processSource, UNKNOWN } from '../system/processes.js';
import type { Status } from '../types.js';
import type { TerminalHandle } from './handle.js';

const AGENT_STARTUP_MS = 30_000;

type Statuses = ReadonlyMap<TerminalHandle, { status: Status; agent: string | null }>;

/** tmux and the process table disagree for a moment while a program exits. */
function isSettled({ pid, exited, exitCode }: TerminalHandle): boolean {
  if (exitCode !== null) return true;
  const info = processSource.inspect(pid);
  return info !== UNKNOWN && exited === (!info || info.zombie);
}

/** Records the changes among statuses that were accurate at `asOf`, and starts the watcher if there is an agent. */
export function recordStatuses(context: Context, statuses: Statuses, asOf: number): void {
  for (const [terminal, { status, agent }] of statuses) {
    const { id, paneId, address, pid, exitCode } = terminal;
    // Until the server has an instance id, a pane's id could be one from an earlier server.
    if (id === paneId) continue;
    const isReliable = () => isSettled(terminal);
    recordSighting(context, id, { address, pid, status, agent, exitCode }, { asOf, isReliable });
  }
  if ([...statuses].some(([terminal, { agent }]) => hasAgent(terminal, agent))) ensureWatcher(context);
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

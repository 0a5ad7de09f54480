import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { throughGate } from '../leases/gate.js';
import { removeApprovalRequests } from '../store/approval-records.js';
import { removeTerminalRecord } from '../store/terminal-records.js';
import { helperArgv, runOnExit } from '../system/helpers.js';
import { killOrphans, type ProcessSet, processSetOf } from '../system/orphans.js';
import { processes, type ProcessInfo, UNKNOWN, unknownIfUnavailable } from '../system/processes.js';
import { takeSnapshot } from '../tmux/snapshot.js';
import { removeFolders } from './folders.js';
import { stillExists, type TerminalHandle } from './handle.js';

export interface Survivor {
  pid: number;
  name: string;
}

/**
 * Keeps the sweeper's arguments under the system limit, so that even a terminal with a fork bomb can be
 * closed.
 */
const MAX_PIDS_IN_ARGV = 100;

function processSetIn({ pid, exited }: TerminalHandle, all: ProcessInfo[]): ProcessSet {
  // If a live process has the pid of an exited terminal, the pid was reused.
  const pidWasReused = exited && processes.inspect(pid)?.zombie === false;
  return pidWasReused ? { leader: pid, members: [] } : processSetOf(pid, all);
}

/**
 * Has a helper kill the orphans if this process dies after closing the terminals, since no later call could
 * find them. Returns a function that cancels it.
 */
function killOrphansOnExit(processSets: readonly ProcessSet[]): () => void {
  const truncated = processSets.map(({ leader, members }) => ({
    leader,
    members: members.filter(({ pid }, index) => pid === leader || index < MAX_PIDS_IN_ARGV),
  }));
  return runOnExit(helperArgv('sweeper', '--if-closed', ...truncated.map((set) => JSON.stringify(set))));
}

function survivorsUnknown(processSets: readonly ProcessSet[]): LeasemuxError {
  const pids = processSets.flatMap(({ members }) => members.map(({ pid }) => pid));
  return new LeasemuxError(
    'outcome_unknown',
    'The terminal was closed, but its processes could not be listed, so some may still be running.',
    `Check them yourself. Run: ps -p ${pids.slice(0, MAX_PIDS_IN_ARGV).join(',')}`,
  );
}

/** A window that is linked into another session stays open there. Its terminals are refreshed. */
async function closedAmong({ tmux }: Call, terminals: readonly TerminalHandle[]): Promise<TerminalHandle[]> {
  // One listing rules out most of a workspace's panes.
  const listed =
    terminals.length > 1 ? new Set((await takeSnapshot(tmux)).panes.map(({ id }) => id)) : undefined;
  const closed: TerminalHandle[] = [];
  for (const terminal of terminals) {
    const isGone = terminal.paneId !== null && listed?.has(terminal.paneId) === false;
    if (isGone || !(await stillExists(terminal))) closed.push(terminal);
  }
  return closed;
}

/**
 * Closes terminals through the gate with `remove`, then kills the processes left behind, such as `nohup`
 * children.
 */
export async function kill(
  call: Call,
  terminals: readonly [TerminalHandle, ...TerminalHandle[]],
  remove: () => Promise<boolean>,
  token?: string,
): Promise<Survivor[]> {
  let processSets: ProcessSet[] = [];
  let cancelSweep: (() => void) | undefined;
  try {
    await throughGate(call, terminals, { kills: true, token }, async () => {
      const all = processes.all();
      processSets = terminals.map((terminal) => processSetIn(terminal, all));
      cancelSweep = killOrphansOnExit(processSets);
      if (await remove()) return true;
      cancelSweep();
      cancelSweep = undefined;
      return false;
    });

    const closed = await closedAmong(call, terminals);
    const survivors = await killOrphans(
      closed.flatMap((terminal) => processSets[terminals.indexOf(terminal)] ?? []),
    ).catch(unknownIfUnavailable);
    for (const terminal of closed) removeTerminalData(call, terminal);
    if (survivors === UNKNOWN) throw survivorsUnknown(processSets);
    return survivors.map(({ pid, name }) => ({ pid, name }));
  } finally {
    cancelSweep?.();
  }
}

export function removeTerminalData({ store }: Call, { address, record, folders }: TerminalHandle): void {
  removeApprovalRequests(store, address);
  if (record) removeTerminalRecord(store, record.id);
  removeFolders(folders);
}

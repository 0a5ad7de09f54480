import { inspectAgain, orUnknown, processes, type ProcessInfo } from './processes.js';
import { pollFor } from './waiting.js';

const GRACE_MS = 1500;

/** All processes in the sessions of `leaders`, and all their descendants. */
export const processTree = (leaders: readonly number[]) => treeIn(processes.all(), leaders);

export function treeIn(all: readonly ProcessInfo[], leaders: readonly number[]): ProcessInfo[] {
  const sessions = new Set(leaders);
  const members = new Set(leaders);
  for (let size = -1; size !== members.size;) {
    size = members.size;
    for (const { pid, parent, session } of all) {
      if (members.has(parent) || (session !== null && sessions.has(session))) members.add(pid);
    }
  }
  return all.filter(({ pid, zombie }) => members.has(pid) && !zombie && pid !== process.pid);
}

const isRunning = (earlier: ProcessInfo) => inspectAgain(earlier) !== null;

/** Signals a process, or a process group if `pid` is negative. False if it is gone or we lack permission. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** Sends SIGTERM, then SIGKILL after a grace period. Returns the survivors, or throws if it cannot tell. */
export async function terminate(tree: readonly ProcessInfo[]): Promise<ProcessInfo[]> {
  let remaining = [...tree];
  for (const signals of [['SIGTERM', 'SIGCONT'], ['SIGKILL']] as const) {
    remaining = withDescendants(remaining.filter(isRunning));
    for (const signal of signals) {
      for (const member of remaining) if (isRunning(member)) sendSignal(member.pid, signal);
    }
    await pollFor(() => orUnknown(() => remaining.some(isRunning)) === false, { timeoutMs: GRACE_MS });
  }
  return remaining.filter(isRunning);
}

// A process that ignores SIGTERM may have forked since the tree was collected.
function withDescendants(living: ProcessInfo[]): ProcessInfo[] {
  return living.length === 0 ? [] : processTree(living.map(({ pid }) => pid));
}

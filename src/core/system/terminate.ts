import { inspectAgain, processes, type ProcessInfo } from './processes.js';
import { pollFor } from './waiting.js';

const GRACE_MS = 1500;

/** The members of the sessions that `leaders` lead, and all that descends from them. */
export function processTree(leaders: readonly number[]): ProcessInfo[] {
  const all = processes.all();
  const members = new Set(leaders);
  for (let size = -1; size !== members.size;) {
    size = members.size;
    for (const { pid, parent, session } of all) {
      if (members.has(parent) || (session !== null && leaders.includes(session))) members.add(pid);
    }
  }
  return all.filter(({ pid, zombie }) => members.has(pid) && !zombie && pid !== process.pid);
}

const isStillThere = (earlier: ProcessInfo) => inspectAgain(earlier) !== null;

/** False if the process, or with a negative pid the group, has gone or is not ours to signal. */
export function sendSignal(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** TERM, a grace period, KILL. Returns the survivors. */
export async function terminate(tree: readonly ProcessInfo[]): Promise<ProcessInfo[]> {
  let remaining = [...tree];
  for (const signals of [['SIGTERM', 'SIGCONT'], ['SIGKILL']] as const) {
    remaining = withOffspring(remaining.filter(isStillThere));
    for (const signal of signals) {
      for (const member of remaining) if (isStillThere(member)) sendSignal(member.pid, signal);
    }
    await pollFor(() => !remaining.some(isStillThere), { timeoutMs: GRACE_MS });
  }
  return remaining.filter(isStillThere);
}

// A process that ignores TERM may have forked since the tree was collected.
function withOffspring(living: ProcessInfo[]): ProcessInfo[] {
  return living.length === 0 ? [] : processTree(living.map(({ pid }) => pid));
}

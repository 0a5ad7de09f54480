// Kills the processes that a closed terminal leaves running, such as `nohup` children.
import {
  inspectAgain,
  processes,
  type ProcessInfo,
  processSource,
  orUnknown,
  requireKnown,
} from './processes.js';
import { terminate, treeIn } from './terminate.js';
import { pollFor } from './waiting.js';

export interface ProcessSet {
  /** The terminal's own process, which is a session leader. */
  leader: number;
  /** The leader, and the processes that its session will not lead to once the terminal has closed. */
  members: Pick<ProcessInfo, 'pid' | 'startTime'>[];
}

/** Matches the timeout of the tmux request that closes the terminal. */
const CLOSE_TIMEOUT_MS = 10_000;

/**
 * Call this before closing the terminal: once the shell exits, its children in other sessions cannot be
 * traced to it.
 */
export function processSetOf(leader: number, all = processes.all()): ProcessSet {
  const isFoundBySession = ({ pid, session }: ProcessInfo) =>
    processSource.tracksSessions && pid !== leader && session === leader;
  const members = treeIn(all, [leader]).filter((member) => !isFoundBySession(member));
  return { leader, members: members.map(({ pid, startTime }) => ({ pid, startTime })) };
}

const living = ({ members }: ProcessSet) => members.flatMap((member) => inspectAgain(member) ?? []);

/** Stands in for the session where that is lost with the terminal: a child inherits its parent's group too. */
function inGroupsOf(
  { leader, members }: ProcessSet,
  known: readonly ProcessInfo[],
  all: readonly ProcessInfo[],
): ProcessInfo[] {
  if (processSource.tracksSessions) return [];
  const running = all.filter(({ pid, zombie }) => !zombie && pid !== process.pid);
  const isReused = (pid: number) =>
    running.some((one) => one.pid === pid) && !known.some((one) => one.pid === pid);
  const groups = [leader, ...members.map(({ pid }) => pid)].filter((pid) => !isReused(pid));
  return running.filter(({ group }) => groups.includes(group));
}

/** Searches the session again, to include any child that was forked while the terminal was closing. */
function orphansOf(processSet: ProcessSet, all = processes.all()): ProcessInfo[] {
  const known = living(processSet);
  const isPidReused =
    processes.inspect(processSet.leader)?.zombie === false &&
    !known.some(({ pid }) => pid === processSet.leader);
  if (isPidReused) return known;
  return [...known, ...treeIn(all, [processSet.leader]), ...inGroupsOf(processSet, known, all)];
}

/**
 * The environment variable that marks a headless terminal's processes. It survives when one of them
 * daemonises.
 */
export const HEADLESS_ID = 'LEASEMUX_HEADLESS';

/** Kills every process that a headless terminal started. Returns the survivors. */
export async function killHeadless(id: string, processSet: ProcessSet): Promise<ProcessInfo[]> {
  const marked = () => requireKnown(processSource.withVariable(HEADLESS_ID, id));
  const survivors = await terminate([...orphansOf(processSet), ...marked()]);
  // A daemon may have forked during the first pass.
  return terminate([...survivors, ...marked()]);
}

/** Returns the survivors. */
export async function killOrphans(processSets: readonly ProcessSet[]): Promise<ProcessInfo[]> {
  if (processSets.length === 0) return [];
  const all = processes.all();
  return terminate(processSets.flatMap((processSet) => orphansOf(processSet, all)));
}

/**
 * For when the caller died before confirming the close. A leader that has lost its tty shows that the
 * terminal closed.
 */
export async function killOrphansIfClosed(processSet: ProcessSet): Promise<void> {
  const isOpen = () =>
    living(processSet).some((one) => one.pid === processSet.leader && one.foregroundGroup > 0);
  const hasClosed = () => orUnknown(isOpen) === false;
  if (await pollFor(hasClosed, { timeoutMs: CLOSE_TIMEOUT_MS })) await killOrphans([processSet]);
}

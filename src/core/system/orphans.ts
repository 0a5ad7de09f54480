// What a terminal leaves running when it is closed, such as `nohup` children.
import { inspectAgain, processes, type ProcessInfo, variableOf } from './processes.js';
import { processTree, terminate } from './terminate.js';
import { pollFor } from './waiting.js';

export interface ProcessSet {
  /** The terminal's own process, which leads a session. */
  leader: number;
  /** The leader, and the descendants that have left its session. */
  members: Pick<ProcessInfo, 'pid' | 'startTime'>[];
}

/** As long as tmux has to answer the request that closes the terminal. */
const CLOSING_MS = 10_000;

/** To be taken before the close: once a shell has gone, nothing ties its children in other sessions to it. */
export function processSetOf(leader: number): ProcessSet {
  const isFoundBySession = ({ pid, session }: ProcessInfo) => pid !== leader && session === leader;
  const members = processTree([leader]).filter((member) => !isFoundBySession(member));
  return { leader, members: members.map(({ pid, startTime }) => ({ pid, startTime })) };
}

const living = ({ members }: ProcessSet) => members.flatMap((member) => inspectAgain(member) ?? []);

/** The session is searched only now, so that a child forked during the close is found too. */
function remainsOf(family: ProcessSet): ProcessInfo[] {
  const known = living(family);
  const isStranger =
    processes.inspect(family.leader)?.zombie === false && !known.some(({ pid }) => pid === family.leader);
  return isStranger ? known : [...known, ...processTree([family.leader])];
}

/** Holds a headless terminal's id in all its processes. A daemon keeps it when it leaves the session and the tree. */
export const HEADLESS_ID = 'LEASEMUX_HEADLESS';

/** Ends all that a headless terminal has started. Returns the survivors. */
export async function endHeadless(id: string, family: ProcessSet): Promise<ProcessInfo[]> {
  const marked = () => processes.all().filter(({ pid }) => variableOf(pid, HEADLESS_ID) === id);
  const survivors = await terminate([...remainsOf(family), ...marked()]);
  // A daemon may have forked while the first ones were ended.
  return terminate([...survivors, ...marked()]);
}

/** Returns the survivors. */
export function killOrphans(families: readonly ProcessSet[]): Promise<ProcessInfo[]> {
  return terminate(families.flatMap(remainsOf));
}

/** For when the caller died and nobody knows whether the terminal closed. One that did has lost its tty. */
export async function killOrphansIfClosed(family: ProcessSet): Promise<void> {
  const hasClosed = () => !living(family).some((one) => one.pid === family.leader && one.foregroundGroup > 0);
  if (await pollFor(hasClosed, { timeoutMs: CLOSING_MS })) await killOrphans([family]);
}

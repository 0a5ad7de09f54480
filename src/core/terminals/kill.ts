import type { Call } from '../context.js';
import { throughGate } from '../leases/gate.js';
import { removeApprovalRequests } from '../store/approval-records.js';
import { removeTerminalRecord } from '../store/terminal-records.js';
import { helperArgv, runOnExit } from '../system/helpers.js';
import { processes } from '../system/processes.js';
import { killOrphans, type ProcessSet, processSetOf } from '../system/orphans.js';
import { removeFolders } from './folders.js';
import { stillExists, type TerminalHandle } from './handle.js';

export interface Survivor {
  pid: number;
  name: string;
}

/** An argv has a limit, and a terminal with a fork bomb must still be closable. */
const MEMBERS_IN_ARGV = 100;

function familyIn({ pid, exited }: TerminalHandle): ProcessSet {
  // A living process with the pid of an exited terminal is a stranger.
  const pidWasReused = exited && processes.inspect(pid)?.zombie === false;
  return pidWasReused ? { leader: pid, members: [] } : processSetOf(pid);
}

/** If we die after the close, no later call could find these processes. Returns the way to call it off. */
function endRemainsAtDeath(families: readonly ProcessSet[]): () => void {
  const abridged = families.map(({ leader, members }) => ({
    leader,
    members: members.filter(({ pid }, index) => pid === leader || index < MEMBERS_IN_ARGV),
  }));
  return runOnExit(helperArgv('sweeper', '--if-closed', ...abridged.map((one) => JSON.stringify(one))));
}

/** Closes terminals with the guarded `remove`, then ends what they leave behind, such as `nohup` children. */
export async function kill(
  call: Call,
  terminals: readonly [TerminalHandle, ...TerminalHandle[]],
  remove: () => Promise<boolean>,
  token?: string,
): Promise<Survivor[]> {
  let families: ProcessSet[] = [];
  let callOffSweep: (() => void) | undefined;
  try {
    await throughGate(call, terminals, { kills: true, token }, async () => {
      families = terminals.map(familyIn);
      callOffSweep = endRemainsAtDeath(families);
      if (await remove()) return true;
      callOffSweep();
      callOffSweep = undefined;
      return false;
    });

    const closed: TerminalHandle[] = [];
    // A window that is linked into another session lives on there.
    for (const terminal of terminals) if (!(await stillExists(terminal))) closed.push(terminal);
    const survivors = await killOrphans(
      closed.flatMap((terminal) => families[terminals.indexOf(terminal)] ?? []),
    );
    for (const terminal of closed) removeTerminalData(call, terminal);
    return survivors.map(({ pid, name }) => ({ pid, name }));
  } finally {
    callOffSweep?.();
  }
}

export function removeTerminalData({ store }: Call, { address, record, folders }: TerminalHandle): void {
  removeApprovalRequests(store, address);
  if (record) removeTerminalRecord(store, record.id);
  removeFolders(folders);
}

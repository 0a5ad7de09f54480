import type { Call } from '../context.js';
import { throughGate } from '../leases/gate.js';
import { dropQuestionsAbout } from '../store/approval-records.js';
import { removeTerminalRecord } from '../store/terminal-records.js';
import { type ProcessInfo, processes } from '../system/processes.js';
import { processTree, terminate } from '../system/terminate.js';
import { removeFolders } from './folders.js';
import { stillExists, type TerminalHandle } from './handle.js';

export interface Survivor {
  pid: number;
  name: string;
}

function processesOf({ pid, exited }: TerminalHandle): ProcessInfo[] {
  // A living process with the pid of an exited terminal is a stranger.
  const pidWasReused = exited && processes.inspect(pid)?.zombie === false;
  return pidWasReused ? [] : processTree([pid]);
}

/** Closes terminals with the guarded `remove`, then ends what they leave behind, such as `nohup` children. */
export async function kill(
  call: Call,
  terminals: readonly [TerminalHandle, ...TerminalHandle[]],
  remove: () => Promise<boolean>,
  token?: string,
): Promise<Survivor[]> {
  let trees: ProcessInfo[][] = [];
  await throughGate(call, terminals, { kills: true, token }, () => {
    // Collected first: once a shell has gone, nothing ties its children to it.
    trees = terminals.map(processesOf);
    return remove();
  });

  const closed: TerminalHandle[] = [];
  // A window that is linked into another session lives on there.
  for (const terminal of terminals) if (!(await stillExists(terminal))) closed.push(terminal);
  const survivors = await terminate(closed.flatMap((terminal) => trees[terminals.indexOf(terminal)] ?? []));
  for (const terminal of closed) forget(call, terminal);
  return survivors.map(({ pid, name }) => ({ pid, name }));
}

export function forget({ store }: Call, { address, record, folders }: TerminalHandle): void {
  dropQuestionsAbout(store, address);
  if (record) removeTerminalRecord(store, record.id);
  removeFolders(folders);
}

import type { Call } from '../context.js';
import { throughGate } from '../leases/gate.js';
import { removeTerminalRecord } from '../store/terminal-records.js';
import { type ProcessInfo, processes } from '../system/processes.js';
import { processTree, terminate } from '../system/terminate.js';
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
): Promise<Survivor[]> {
  let trees: ProcessInfo[][] = [];
  await throughGate(call, terminals, { kills: true }, () => {
    // Collected first: once a shell has gone, nothing ties its children to it.
    trees = terminals.map(processesOf);
    return remove();
  });

  const doomed: ProcessInfo[] = [];
  for (const [index, terminal] of terminals.entries()) {
    // A window that is linked into another session lives on there.
    if (await stillExists(terminal)) continue;
    doomed.push(...(trees[index] ?? []));
    if (terminal.record) removeTerminalRecord(call.store, terminal.record.id);
  }
  return (await terminate(doomed)).map(({ pid, name }) => ({ pid, name }));
}

import { agentByArgv } from '../agents/recognise.js';
import type { Context } from '../context.js';
import { describeLease } from '../leases/lease-state.js';
import { waitingFor } from '../leases/queue.js';
import type { Lease, Status, Terminal } from '../shapes.js';
import { foregroundOf } from '../system/processes.js';
import type { TerminalHandle } from './handle.js';
import { interactiveShell } from './shell/names.js';
import { shellState } from './shell/state.js';

export interface Reading {
  status: Status;
  agent: string | null;
}

export function leaseOf({ store }: Context, terminal: TerminalHandle): Lease | null {
  const { address, lease } = terminal;
  return describeLease(address, lease, lease.tenure ? waitingFor(store, terminal) : []);
}

export function statusOf(_: Context, terminal: TerminalHandle): Promise<Reading> {
  if (terminal.exited) return Promise.resolve({ status: 'exited', agent: null });
  const { pid, argv } = foregroundOf(terminal.pid) ?? { pid: terminal.pid, argv: [] };
  const agent = agentByArgv(argv);
  if (terminal.lease.tenure?.state === 'reserved') return Promise.resolve({ status: 'starting', agent });
  if (agent) return Promise.resolve({ status: 'unknown', agent });
  const isIdle = interactiveShell(argv) !== null && shellState(terminal, pid)?.phase !== 'busy';
  return Promise.resolve({ status: isIdle ? 'idle' : 'running', agent });
}

export async function describeTerminal(context: Context, terminal: TerminalHandle): Promise<Terminal> {
  const { address, name, paneId, active, command, cwd, exitCode, record } = terminal;
  const own =
    record?.session === undefined
      ? null
      : { actor: record.owner, terminal: record.declared ?? name, session: record.session };
  const reading = await statusOf(context, terminal);
  return {
    address,
    name,
    paneId,
    active,
    command,
    cwd,
    ...reading,
    exitCode,
    lease: leaseOf(context, terminal),
    headless: paneId === null,
    sandboxed: false,
    own,
  };
}

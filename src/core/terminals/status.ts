import { agentByArgv } from '../agents/recognise.js';
import type { Context } from '../context.js';
import { describeLease } from '../leases/lease-state.js';
import { waitingFor } from '../leases/queue.js';
import type { Lease, Status, Terminal } from '../shapes.js';
import { foregroundOf } from '../system/processes.js';
import type { TerminalHandle } from './handle.js';
import { interactiveShell } from './shells.js';

export function leaseOf({ store }: Context, terminal: TerminalHandle): Lease | null {
  const { address, lease } = terminal;
  return describeLease(address, lease, lease.tenure ? waitingFor(store, terminal) : []);
}

function activityOf(terminal: TerminalHandle): { status: Status; agent: string | null } {
  if (terminal.exited) return { status: 'exited', agent: null };
  const argv = foregroundOf(terminal.pid)?.argv ?? [];
  const agent = agentByArgv(argv);
  if (terminal.lease.tenure?.state === 'reserved') return { status: 'starting', agent };
  if (agent) return { status: 'unknown', agent };
  return { status: interactiveShell(argv) ? 'idle' : 'running', agent };
}

export function describeTerminal(context: Context, terminal: TerminalHandle): Terminal {
  const { address, name, paneId, active, command, cwd, exitCode } = terminal;
  return {
    address,
    name,
    paneId,
    active,
    command,
    cwd,
    ...activityOf(terminal),
    exitCode,
    lease: leaseOf(context, terminal),
  };
}

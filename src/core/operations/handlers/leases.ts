import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { isAgent } from '../../leases/lease-state.js';
import { acquire as acquireInTurn } from '../../leases/queue.js';
import type { LeaseAction } from '../../leases/transitions.js';
import type { Lease } from '../../types.js';
import { identify } from '../../system/identity.js';
import { leaseOf } from '../../terminals/status/status.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { type TargetRef, terminalToChange } from '../../workspaces/resolve.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { serverLeaseTerms } from '../../leases/server-lease.js';

type Answer = Promise<{ lease: Lease | null }>;

async function make(call: Call, ref: TargetRef, move: LeaseAction): Answer {
  const { terminal } = await terminalToChange(call, ref);
  await changeLease(call, terminal, move);
  const repairs = !isAgent(call.actor) && (move.kind === 'take' || move.kind === 'release');
  if (repairs && terminal instanceof TmuxTerminal) terminal.adopt();
  return { lease: leaseOf(call, terminal) };
}

export const take = (call: Call, ref: TargetRef) => make(call, ref, { kind: 'take' });
export const release = (call: Call, ref: TargetRef) => make(call, ref, { kind: 'release' });
export const renew = (call: Call, input: TargetRef & { ttl?: number }) =>
  make(call, input, { kind: 'renew', ttl: input.ttl });

export function handoff(call: Call, { to, ttl, ...ref }: TargetRef & { to: string; ttl?: number }): Answer {
  if (to === call.actor)
    throw new LeasemuxError(
      'bad_input',
      'A lease cannot be handed to its own holder.',
      'Name another actor with --to.',
    );
  call.note({ detail: `to ${to}` });
  return make(call, ref, { kind: 'handoff', to, ttl });
}

export async function acquire(
  call: Call,
  {
    ttl,
    pid,
    wait,
    attended,
    ...ref
  }: TargetRef & { ttl?: number; pid?: number; wait?: number; attended?: boolean },
): Answer {
  const process = pid === undefined ? undefined : identify(pid);
  if (process === null)
    throw new LeasemuxError(
      'bad_input',
      `No process with the pid ${pid} is running.`,
      'Give the pid of the agent that holds the lease.',
    );
  const { terminal } = await terminalToChange(call, ref);
  await acquireInTurn(
    call,
    terminal,
    { kind: 'acquire', ...(attended ? serverLeaseTerms() : { ttl, process }) },
    wait,
  );
  return { lease: leaseOf(call, terminal) };
}

export async function show(call: Call, ref: TargetRef): Answer {
  const { terminal } = await terminalToChange(call, ref, 'look');
  return { lease: leaseOf(call, terminal) };
}

export async function list(call: Call): Promise<{ leases: Lease[] }> {
  const { workspaces } = await loadInventory(call, { claim: false });
  // A window that is linked into several sessions is listed in each.
  const terminals = workspaces
    .flatMap((workspace) => workspace.terminals)
    .filter(({ lease }) => lease.grant ?? lease.unreconciled);
  const distinct = terminals.filter(
    ({ id }, index) => terminals.findIndex((other) => other.id === id) === index,
  );
  return { leases: distinct.flatMap((terminal) => leaseOf(call, terminal) ?? []) };
}

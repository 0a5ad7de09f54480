import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { isAgent } from '../../leases/lease-state.js';
import { acquire as acquireOrQueue } from '../../leases/queue.js';
import { serverLeaseTerms } from '../../leases/server-lease.js';
import type { LeaseAction } from '../../leases/transitions.js';
import { identify } from '../../system/identity.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { leaseOf } from '../../terminals/status/status.js';
import type { Lease } from '../../types.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { type TargetRef, terminalToChange } from '../../workspaces/resolve.js';

type LeaseResult = Promise<{ lease: Lease | null }>;

async function applyAction(call: Call, ref: TargetRef, action: LeaseAction): LeaseResult {
  const { terminal } = await terminalToChange(call, ref);
  await changeLease(call, terminal, action);
  const reconciles = !isAgent(call.actor) && (action.kind === 'take' || action.kind === 'release');
  if (reconciles && terminal instanceof TmuxTerminal) terminal.adopt();
  return { lease: leaseOf(call, terminal) };
}

export const take = (call: Call, ref: TargetRef) => applyAction(call, ref, { kind: 'take' });
export const release = (call: Call, ref: TargetRef) => applyAction(call, ref, { kind: 'release' });
export const renew = (call: Call, input: TargetRef & { ttl?: number }) =>
  applyAction(call, input, { kind: 'renew', ttl: input.ttl });

export function handoff(
  call: Call,
  { to, ttl, ...ref }: TargetRef & { to: string; ttl?: number },
): LeaseResult {
  if (to === call.actor)
    throw new LeasemuxError(
      'bad_input',
      'Cannot hand off a lease to yourself.',
      'Use --to with the name of another actor.',
    );
  call.note({ detail: `to ${to}` });
  return applyAction(call, ref, { kind: 'handoff', to, ttl });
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
): LeaseResult {
  const process = pid === undefined ? undefined : identify(pid);
  if (process === null)
    throw new LeasemuxError(
      'bad_input',
      `No process with the pid ${pid} is running.`,
      'Use --pid with the pid of the agent that will hold the lease.',
    );
  const { terminal } = await terminalToChange(call, ref);
  await acquireOrQueue(
    call,
    terminal,
    { kind: 'acquire', ...(attended ? serverLeaseTerms() : { ttl, process }) },
    wait,
  );
  return { lease: leaseOf(call, terminal) };
}

export async function show(call: Call, ref: TargetRef): LeaseResult {
  const { terminal } = await terminalToChange(call, ref, 'look');
  return { lease: leaseOf(call, terminal) };
}

export async function list(call: Call): Promise<{ leases: Lease[] }> {
  const { workspaces } = await loadInventory(call, { claim: false });
  // A window that is linked into several sessions appears once for each, so remove duplicates.
  const terminals = workspaces
    .flatMap((workspace) => workspace.terminals)
    .filter(({ lease }) => lease.grant ?? lease.unreconciled);
  const distinct = terminals.filter(
    ({ id }, index) => terminals.findIndex((other) => other.id === id) === index,
  );
  return { leases: distinct.flatMap((terminal) => leaseOf(call, terminal) ?? []) };
}

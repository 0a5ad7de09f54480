import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { changeLease } from '../../leases/changes.js';
import { isAgent } from '../../leases/lease-state.js';
import { acquire as acquireInTurn } from '../../leases/queue.js';
import type { Move } from '../../leases/transitions.js';
import type { Lease } from '../../types.js';
import { identify } from '../../system/identity.js';
import { leaseOf } from '../../terminals/status/status.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { type Aim, terminalToChange } from '../../workspaces/resolve.js';
import { survey } from '../../workspaces/inventory.js';
import { serverTerms } from './heartbeat.js';

type Answer = Promise<{ lease: Lease | null }>;

async function make(call: Call, aim: Aim, move: Move): Answer {
  const { terminal } = await terminalToChange(call, aim);
  await changeLease(call, terminal, move);
  const repairs = !isAgent(call.actor) && (move.kind === 'take' || move.kind === 'release');
  if (repairs && terminal instanceof TmuxTerminal) terminal.adopt();
  return { lease: leaseOf(call, terminal) };
}

export const take = (call: Call, aim: Aim) => make(call, aim, { kind: 'take' });
export const release = (call: Call, aim: Aim) => make(call, aim, { kind: 'release' });
export const renew = (call: Call, input: Aim & { ttl?: number }) =>
  make(call, input, { kind: 'renew', ttl: input.ttl });

export function handoff(call: Call, { to, ttl, ...aim }: Aim & { to: string; ttl?: number }): Answer {
  if (to === call.actor)
    throw new LeasemuxError(
      'bad_input',
      'A lease cannot be handed to its own holder.',
      'Name another actor with --to.',
    );
  call.note({ detail: `to ${to}` });
  return make(call, aim, { kind: 'handoff', to, ttl });
}

export async function acquire(
  call: Call,
  {
    ttl,
    pid,
    wait,
    attended,
    ...aim
  }: Aim & { ttl?: number; pid?: number; wait?: number; attended?: boolean },
): Answer {
  const process = pid === undefined ? undefined : identify(pid);
  if (process === null)
    throw new LeasemuxError(
      'bad_input',
      `No process with the pid ${pid} is running.`,
      'Give the pid of the agent that holds the lease.',
    );
  const { terminal } = await terminalToChange(call, aim);
  await acquireInTurn(
    call,
    terminal,
    { kind: 'acquire', ...(attended ? serverTerms() : { ttl, process }) },
    wait,
  );
  return { lease: leaseOf(call, terminal) };
}

export async function show(call: Call, aim: Aim): Answer {
  const { terminal } = await terminalToChange(call, aim, 'look');
  return { lease: leaseOf(call, terminal) };
}

export async function list(call: Call): Promise<{ leases: Lease[] }> {
  const { places } = await survey(call, { claim: false });
  // A window that is linked into several sessions is listed in each.
  const terminals = places
    .flatMap((place) => place.terminals)
    .filter(({ lease }) => lease.tenure ?? lease.unreconciled);
  const distinct = terminals.filter(
    ({ id }, index) => terminals.findIndex((other) => other.id === id) === index,
  );
  return { leases: distinct.flatMap((terminal) => leaseOf(call, terminal) ?? []) };
}

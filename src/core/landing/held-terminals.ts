// Keeps agents and queued prompts out of a worktree's terminals while it lands.
import { rmSync } from 'node:fs';
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import { changeLease } from '../leases/changes.js';
import { limits } from '../limits.js';
import { ownIdentity } from '../system/identity.js';
import { stillExists, type TerminalHandle } from '../terminals/handle.js';
import { statusesOf } from '../terminals/status/status.js';
import { PERSON } from '../types.js';
import { readJson, stateFile, writeJson } from '../workspaces/state-files.js';
import { occupantsOf } from '../worktrees/occupants.js';

/** Unlike the user's lease, this actor's ends with our process, and also holds back the user's queued prompts. */
const HOLDER = 'lmx-land';
const LEASE_MS = 3 * limits.checkMs;

/** The fence of each lease that was taken from an agent, by terminal id. Stored, so that a retry gives them back. */
type Taken = Record<string, number>;

export async function requireNoWorkingAgent(call: Call, root: string): Promise<void> {
  const { terminals } = await occupantsOf(call, root);
  for (const [{ address }, { agent, status }] of await statusesOf(call, terminals)) {
    if (!agent || !['starting', 'working', 'blocked'].includes(status)) continue;
    const [state, hint] =
      status === 'blocked'
        ? ['is waiting for an answer', 'Answer it, and land when its turn has ended.']
        : ['is working', `To wait for its turn to end, run: lmx wait ${shellWord(address)}`];
    throw new LeasemuxError(
      'terminal_busy',
      `${agent} ${state} in ${address}.`,
      `Nothing was landed. ${hint}`,
    );
  }
}

/** Returns whether the user had to take the terminal from an agent. */
async function hold(call: Call, terminal: TerminalHandle): Promise<boolean> {
  try {
    await changeLease({ ...call, actor: HOLDER }, terminal, {
      kind: 'acquire',
      ttl: LEASE_MS,
      process: ownIdentity(),
    });
    return false;
  } catch (error) {
    if (isFailure(error, 'not_found')) return false;
    if (!isFailure(error, 'lease_held', 'lease_unreconciled')) throw error;
    if (terminal.lease.grant?.holder === PERSON) return false;
    await changeLease(call, terminal, { kind: 'take' });
    return true;
  }
}

async function release(call: Call, terminal: TerminalHandle, taken: Taken): Promise<void> {
  if (!(await stillExists(terminal))) return;
  const { grant, fence } = terminal.lease;
  if (grant?.holder === HOLDER || (grant?.holder === PERSON && taken[terminal.id] === fence))
    await changeLease({ ...call, actor: grant.holder }, terminal, { kind: 'release' });
}

export async function whileHoldingTerminals<T>(
  caller: Call,
  root: string,
  work: () => Promise<T>,
): Promise<T> {
  const call = { ...caller, note: () => undefined };
  const file = stateFile(call, 'taken-leases', root);
  const taken = readJson<Taken>(file) ?? {};
  const { terminals } = await occupantsOf(call, root);
  const held = terminals.filter(({ exited, paneId, record }) => !exited && paneId && !record?.check);
  try {
    for (const terminal of held)
      if (await hold(call, terminal))
        writeJson(file, Object.assign(taken, { [terminal.id]: terminal.lease.fence }));
    return await work();
  } finally {
    // A failure here must not hide the landing's outcome. `lmx lease release` ends a lease that is left.
    await Promise.allSettled(
      held.map((terminal) => release({ ...call, signal: undefined }, terminal, taken)),
    );
    rmSync(file, { force: true });
  }
}

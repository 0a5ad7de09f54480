import { afterViewing, afterSample, type Turn } from '../../agents/turns.js';
import type { Context } from '../../context.js';
import { describeLease } from '../../leases/lease-state.js';
import { waitingFor } from '../../leases/queue.js';
import { namesOf } from '../../profiles/profile.js';
import type { Lease, Status, Terminal } from '../../types.js';
import { isNewerThan, readNote, updateNote } from '../../store/terminal-notes.js';
import type { TerminalHandle } from '../handle.js';
import { type Observation, observe, type DetectedStatus, statusFromProcess } from './observe.js';
import { isSandboxed } from '../sandboxed.js';

export function leaseOf({ store }: Context, terminal: TerminalHandle): Lease | null {
  const { address, lease } = terminal;
  return describeLease(address, lease, lease.grant ? waitingFor(store, terminal) : []);
}

const historyEvidence: Partial<Record<Status, string>> = {
  done: 'a turn has ended, and nobody has looked',
  working: 'a prompt was just submitted',
};

/** An agent's status depends on its turns too. */
function withHistory(
  { store }: Context,
  terminal: TerminalHandle,
  { asOf, ofProcess, ofScreen }: Observation,
): DetectedStatus {
  if (!ofScreen) return ofProcess;
  const { pid, status, evidence, needsTurn } = ofScreen;
  const sight = { pid, status, needsTurn, viewed: terminal.activity.viewing, now: Date.now() };
  // A frame from before the last record, such as the start of a turn, must not undo it.
  const { value: turn } = updateNote<Turn>(store, terminal.id, 'turn', (note) =>
    note && isNewerThan(note, asOf) ? note.value : afterSample(note?.value, sight),
  );
  const fromHistory = historyEvidence[turn.status] ?? 'no turn has begun';
  return {
    status: turn.status,
    agent: ofProcess.agent,
    since: turn.since,
    evidence:
      turn.status === status
        ? evidence
        : [...evidence, { rule: 'turn', region: 'history', text: fromHistory }],
    turnIsOver: turn.phase === 'over' && (turn.status === 'done' || turn.status === 'idle'),
  };
}

export async function statusesOf(
  context: Context,
  terminals: readonly TerminalHandle[],
  look = observe,
): Promise<Map<TerminalHandle, DetectedStatus>> {
  const looks = await look(context, terminals);
  return new Map([...looks].map(([terminal, seen]) => [terminal, withHistory(context, terminal, seen)]));
}

export async function statusOf(context: Context, terminal: TerminalHandle): Promise<DetectedStatus> {
  return (await statusesOf(context, [terminal])).get(terminal) ?? statusFromProcess(terminal, null, null);
}

/** The person has seen the terminal, so what was `done` there is no longer news. */
export function markViewed({ store }: Context, { id }: TerminalHandle): void {
  const known = readNote<Turn>(store, id, 'turn');
  if (known) updateNote<Turn>(store, id, 'turn', (note = known) => afterViewing(note.value, Date.now()));
}

export async function describeTerminal(
  context: Context,
  terminal: TerminalHandle,
  known?: DetectedStatus,
): Promise<Terminal> {
  const { address, name, paneId, active, command, cwd, exitCode, record } = terminal;
  const { status, agent, since } = known ?? (await statusOf(context, terminal));
  return {
    address,
    name,
    paneId,
    active,
    command,
    cwd,
    status,
    since: since === null ? null : new Date(since).toISOString(),
    agent,
    exitCode,
    lease: leaseOf(context, terminal),
    headless: paneId === null,
    sandboxed: isSandboxed(context.store, terminal),
    profiles: namesOf(record?.profile),
    own:
      record?.session === undefined
        ? null
        : { actor: record.owner, terminal: record.declared ?? name, session: record.session },
  };
}

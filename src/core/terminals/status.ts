import { despiteMistakes } from '../agents/catalogue.js';
import type { Evidence } from '../agents/classify.js';
import type { Frame } from '../agents/frame.js';
import { afterLook, afterSight, type Turn } from '../agents/turns.js';
import type { Context } from '../context.js';
import { describeLease } from '../leases/lease-state.js';
import { waitingFor } from '../leases/queue.js';
import { confinementOf, namesOf } from '../profiles/profile.js';
import { isConfining } from '../profiles/sandbox/confinement.js';
import type { Lease, Status, Terminal } from '../shapes.js';
import { readNote, reviseNote } from '../store/terminal-notes.js';
import { type Foreground, foregroundOf } from '../system/processes.js';
import { framesOf, runningAgent, type RunningAgent } from './agent-screen.js';
import type { TerminalHandle } from './handle.js';
import { interactiveShell } from './shell/names.js';
import { shellState } from './shell/state.js';

export interface Reading {
  status: Status;
  agent: string | null;
  /** When the status began, where that is known. */
  since: number | null;
  evidence: Evidence[];
  /** The agent's last turn has ended, whether or not anyone has looked. */
  turnIsOver?: boolean;
}

export function leaseOf({ store }: Context, terminal: TerminalHandle): Lease | null {
  const { address, lease } = terminal;
  return describeLease(address, lease, lease.tenure ? waitingFor(store, terminal) : []);
}

function readProcess(terminal: TerminalHandle, foreground: Foreground | null, agent: string | null): Reading {
  const reading = (status: Status, rule: string, since: number | null = null) => ({
    status,
    agent,
    since,
    evidence: [{ rule, region: 'process', text: terminal.command }],
  });
  if (terminal.exited) return reading('exited', 'program-ended');
  if (terminal.lease.tenure?.state === 'reserved') return reading('starting', 'launch-in-progress');
  if (agent) return reading('unknown', 'screen-out-of-reach');
  if (!foreground || !interactiveShell(foreground.argv)) return reading('running', 'foreground-program');
  const state = shellState(terminal, foreground.pid);
  return state?.phase === 'busy'
    ? reading('running', 'shell-busy', state.changedAt)
    : reading('idle', 'shell-in-foreground', state?.changedAt);
}

async function readAgent(
  { store }: Context,
  terminal: TerminalHandle,
  agent: RunningAgent,
  frame: Frame,
  takenAt: number,
): Promise<Reading> {
  const { classify } = await import('../agents/classify.js');
  const { status, evidence } = classify(agent.rules, frame);
  const sight = { pid: agent.pid, status, viewed: terminal.presence.viewing, now: Date.now() };
  // A frame from before the last record, such as the start of a turn, must not undo it.
  const { value: turn } = reviseNote<Turn>(store, terminal.id, 'turn', (note) =>
    note && note.writtenAt > takenAt && note.writtenAt <= sight.now
      ? note.value
      : afterSight(note?.value, sight),
  );
  const fromHistory =
    turn.status === 'done' ? 'a turn has ended, and nobody has looked' : 'a prompt was just submitted';
  return {
    status: turn.status,
    agent: agent.name,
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
): Promise<Map<TerminalHandle, Reading>> {
  const lenient = despiteMistakes(context);
  const readings = new Map<TerminalHandle, Reading>();
  const agents = new Map<TerminalHandle, RunningAgent>();
  for (const terminal of terminals) {
    const foreground = terminal.exited ? null : foregroundOf(terminal.pid);
    const agent = await runningAgent(lenient, terminal, foreground);
    readings.set(terminal, readProcess(terminal, foreground, agent?.name ?? null));
    if (agent && terminal.lease.tenure?.state !== 'reserved') agents.set(terminal, agent);
  }
  const takenAt = Date.now();
  for (const [terminal, frame] of await framesOf(context, [...agents.keys()])) {
    const agent = agents.get(terminal);
    if (agent) readings.set(terminal, await readAgent(context, terminal, agent, frame, takenAt));
  }
  return readings;
}

export async function statusOf(context: Context, terminal: TerminalHandle): Promise<Reading> {
  return (await statusesOf(context, [terminal])).get(terminal) ?? readProcess(terminal, null, null);
}

/** The person has seen the terminal, so what was `done` there is no longer news. */
export function markLookedAt({ store }: Context, { id }: TerminalHandle): void {
  const known = readNote<Turn>(store, id, 'turn');
  if (known) reviseNote<Turn>(store, id, 'turn', (note = known) => afterLook(note.value, Date.now()));
}

export async function describeTerminal(
  context: Context,
  terminal: TerminalHandle,
  known?: Reading,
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
    sandboxed: record?.profile !== undefined && isConfining(confinementOf(record.profile)),
    profiles: namesOf(record?.profile),
    own:
      record?.session === undefined
        ? null
        : { actor: record.owner, terminal: record.declared ?? name, session: record.session },
  };
}

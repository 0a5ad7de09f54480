import { afterViewing, afterSample, type Turn } from '../../agents/turns.js';
import type { Context } from '../../context.js';
import { attentionFor } from '../../format/attention.js';
import { describeLease } from '../../leases/lease-state.js';
import { waitingFor } from '../../leases/queue.js';
import { namesOf } from '../../profiles/profile.js';
import { isNewerThan, readNote, updateNote } from '../../store/terminal-notes.js';
import { quickHash } from '../../system/digest.js';
import { type Lease, PERSON, type Status, type Terminal } from '../../types.js';
import type { TerminalHandle } from '../handle.js';
import { recordExits, recordStatuses, updateTurn } from '../record-status.js';
import { isSandboxed } from '../sandboxed.js';
import { isDismissed } from './dismissal.js';
import { type Observation, observe, type DetectedStatus, statusFromProcess } from './observe.js';

export function leaseOf({ store }: Context, terminal: TerminalHandle): Lease | null {
  const { address, lease } = terminal;
  return describeLease(address, lease, lease.grant ? waitingFor(store, terminal) : []);
}

const historyEvidence: Partial<Record<Status, string>> = {
  done: 'a turn has ended and has not been viewed',
  working: 'a prompt was just submitted, or the answer has just changed',
};

/** An agent that was restored with an unviewed result is `done` again once it has started. */
const unreadTurn: Turn = {
  pid: null,
  status: 'starting',
  since: null,
  phase: 'open',
  graceUntil: null,
  queued: false,
};

/** Combines an observation with the agent's turn history. */
function withHistory(
  { store }: Context,
  terminal: TerminalHandle,
  { asOf, fromProcess, fromScreen }: Observation,
): DetectedStatus {
  if (!fromScreen) return fromProcess;
  const { pid, status, evidence, needsTurn, mustSettle } = fromScreen;
  const unsettled = mustSettle === undefined ? undefined : quickHash(mustSettle);
  const sample = { pid, status, needsTurn, unsettled, viewed: terminal.activity.viewing, now: Date.now() };
  // A screen captured before the last update, such as the start of a turn, must not undo that update.
  const { value: turn } = updateNote<Turn>(store, terminal.id, 'turn', (note) =>
    note && isNewerThan(note, asOf)
      ? note.value
      : afterSample(note?.value ?? (terminal.record?.unread ? unreadTurn : undefined), sample),
  );
  const fromHistory = historyEvidence[turn.status] ?? 'no turn has begun';
  return {
    status: turn.status,
    agent: fromProcess.agent,
    since: turn.since,
    evidence:
      turn.status === status
        ? evidence
        : [...evidence, { rule: 'turn', region: 'history', text: fromHistory }],
    asks: turn.status === 'blocked' ? fromProcess.asks : undefined,
    turnIsOver: turn.phase === 'over' && (turn.status === 'done' || turn.status === 'idle'),
  };
}

export async function statusesOf(
  context: Context,
  terminals: readonly TerminalHandle[],
  observeTerminals = observe,
): Promise<Map<TerminalHandle, DetectedStatus>> {
  const observations = await observeTerminals(context, terminals);
  const statuses = new Map(
    [...observations].map(([terminal, observation]) => [
      terminal,
      withHistory(context, terminal, observation),
    ]),
  );
  recordStatuses(context, statuses, Math.min(...[...observations.values()].map(({ asOf }) => asOf)));
  await recordExits(context, terminals);
  return statuses;
}

export async function statusOf(context: Context, terminal: TerminalHandle): Promise<DetectedStatus> {
  return (await statusesOf(context, [terminal])).get(terminal) ?? statusFromProcess(terminal, null, null);
}

/** Records that the user has viewed the terminal, which clears a `done` status. */
export function markViewed(context: Context, terminal: TerminalHandle): void {
  const known = readNote<Turn>(context.store, terminal.id, 'turn');
  if (known) updateTurn(context, terminal, (turn = known.value) => afterViewing(turn, Date.now()));
}

function withoutScreenText(terminal: Terminal): Terminal {
  const listed = { ...terminal, ...(terminal.failure && { failure: { ...terminal.failure, line: '' } }) };
  delete listed.question;
  delete listed.inputRequest;
  return listed;
}

export async function describeTerminal(
  context: Context,
  terminal: TerminalHandle,
  known?: DetectedStatus,
): Promise<Terminal> {
  const { address, name, paneId, active, command, cwd, exitCode, record } = terminal;
  const { status, agent, since, asks, failure } = known ?? (await statusOf(context, terminal));
  const described: Terminal = {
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
    ...asks,
    ...(failure && { failure }),
    lease: leaseOf(context, terminal),
    headless: paneId === null,
    sandboxed: isSandboxed(context.store, terminal),
    profiles: namesOf(record?.profile),
    own:
      record?.session === undefined
        ? null
        : { actor: record.owner, terminal: record.declared ?? name, session: record.session },
    ...(record?.check && { check: true }),
    ...(record?.codingAgent?.delegation && { lead: record.codingAgent.delegation.leads.at(-1) }),
  };
  if (isDismissed(context, terminal, described)) {
    if (attentionFor(described)?.kind === 'command_failed') delete described.failure;
    else described.dismissed = true;
  }
  // An agent may be allowed to list a terminal but not to read it.
  return 'actor' in context && context.actor === PERSON ? described : withoutScreenText(described);
}

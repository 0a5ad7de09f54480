// What a terminal's row says that it is doing.
import { waiters } from '../../core/format/labels.js';
import { shortened } from '../../core/format/shortened.js';
import type { Result } from '../../core/operations/table.js';
import type { Terminal } from '../../core/types.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { dim, fit, joined, type Span, span, widthOf } from '../components/spans.js';
import { addressOnHost } from '../state/hosts.js';
import type { State, TerminalSubject } from '../state/model.js';
import { type Batch, query, resultOf } from '../state/query.js';
import { writerSpan } from './marks.js';

type Activity = Result<'activity'>['terminals'][string];

/** Badges are abbreviated rather than leave less than this for the task. */
const MIN_TASK_WIDTH = 16;
/** A running program can open a port without any output. A host's queue changes without our journal. */
const MAX_AGE_MS = { busyRemoteAgent: 5000, running: 15_000, other: 120_000 };
/** An agent at work has output all the time, and its task seldom changes. */
const AFTER_OUTPUT_MS = { agent: 6000, other: 2500 };

const batch: Batch<'activity'> = {
  combine: (inputs) => ({ addresses: inputs.flatMap(({ addresses = [] }) => addresses) }),
  extract: ({ terminals }, { addresses = [] }) => ({
    terminals: Object.fromEntries(
      Object.entries(terminals).filter(([address]) => addresses.includes(address)),
    ),
  }),
};

export function activityQuery({ workspace: { host }, terminal }: TerminalSubject, { events }: State) {
  const { address, paneId, agent, status, since, command } = terminal;
  const isBusyAgent = agent !== null && status !== 'idle';
  const kind = isBusyAgent && host ? 'busyRemoteAgent' : status === 'running' ? 'running' : 'other';
  return query(
    { name: 'activity', input: { addresses: [addressOnHost(host, address)] }, host, batch },
    {
      maxAgeMs: MAX_AGE_MS[kind],
      // Queueing a prompt shows only in the journal.
      version: [paneId, status, since, command, isBusyAgent && events.at(-1)?.id].join(),
      afterOutput: { addresses: [address], minAgeMs: AFTER_OUTPUT_MS[agent ? 'agent' : 'other'] },
    },
  );
}

/** The listing has enough for a row until the activity arrives, and on a host that is too old to report it. */
function doingOf(terminal: Terminal, { task, commandLine }: Partial<Activity>): string {
  const { agent, status, command, question, inputRequest, failure } = terminal;
  const needs = question ?? inputRequest?.prompt ?? failure?.line;
  if (needs) return needs;
  if (agent) return task ?? '';
  return status === 'running' || status === 'exited' ? (commandLine ?? command) : '';
}

function taskSpans(terminal: Terminal, activity: Partial<Activity>, width: number): Span[] {
  const { name, agent, lease } = terminal;
  // In the popup, a name can be a whole address.
  const kind = agent && !name.split(':').at(-1)?.startsWith(agent) ? [dim(agent)] : [];
  const waiting = lease ? waiters(lease).join(', ') : '';
  const text = shortened(doingOf(terminal, activity), 2 * width + 1).replace(/\s+/g, ' ');
  return joined(
    [kind, [span(text)], waiting ? [span(`${waiting} waiting`, { color: WARNING })] : []],
    dim(' · '),
  );
}

function badgeSpans(
  { lease, sandboxed }: Terminal,
  { ports = [], queued }: Partial<Activity>,
  isShort: boolean,
): Span[] {
  const isHeld = lease && lease.state !== 'unreconciled';
  const listed = ports.slice(0, isShort ? 1 : 3);
  const more = listed.length < ports.length ? '…' : '';
  return joined(
    [
      [dim(isHeld && !isShort ? 'held by ' : ''), writerSpan(lease)],
      [span(listed.map((port) => `:${port}`).join(' ') + more, { color: ACCENT })],
      queued ? [span(`${queued} queued`, { color: WARNING })] : [],
      sandboxed ? [dim(isShort ? 'sandbox' : 'sandboxed')] : [],
    ],
    dim(isShort ? ' ' : ' · '),
  );
}

/** The task or command, and at the right the badges: holder, ports, queue and sandbox. The task is cut first. */
export function activityCell(subject: TerminalSubject, state: State, width: number): Span[] {
  const { terminal } = subject;
  const [activity = {}] = Object.values(
    resultOf(state, activityQuery(subject, state))?.value?.terminals ?? {},
  );
  const task = taskSpans(terminal, activity, width);
  const full = badgeSpans(terminal, activity, false);
  if (full.length === 0) return task;
  const wanted = task.length > 0 ? Math.min(widthOf(task), MIN_TASK_WIDTH) + 2 : 0;
  const badges = wanted + widthOf(full) <= width ? full : badgeSpans(terminal, activity, true);
  const room = width - widthOf(badges);
  if (room < 0) return badges;
  return [...(room > 5 ? [...fit(task, room - 2), span('  ')] : fit([], room)), ...badges];
}

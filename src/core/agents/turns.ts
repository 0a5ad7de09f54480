// One frame cannot tell `done` from `idle`, nor how long a status has lasted. This history can.
import type { Status } from '../types.js';
import type { Classification } from './classify.js';

export interface Turn {
  /** The agent's process. Null until a launched agent is first seen. */
  pid: number | null;
  status: Status;
  /** Null if it already had this status when it was first seen. */
  since: number | null;
  /** `over` stays until the next turn, also after the person has looked. */
  phase: 'none' | 'open' | 'over';
  /** A prompt was submitted, and until this time a screen at rest only means that work has not shown yet. */
  graceUntil: number | null;
  /** A prompt waits for the running turn, so the next rest may be only a pause. */
  queued: boolean;
  /** The prompt was in the argv, and until this time the first rest may be only the end of start-up. */
  startingUntil?: number;
}

export const PROMPT_GRACE_MS = 2000;
/** An agent shows its empty input box for a moment before it starts on the prompt in its argv. */
const FIRST_PROMPT_GRACE_MS = 5000;
const SLOWEST_START_MS = 120_000;

export interface StatusSample {
  pid: number;
  status: Classification['status'];
  needsTurn?: boolean;
  /** The person has it on screen. */
  viewed: boolean;
  now: number;
}

const unseen: Turn = {
  pid: null,
  status: 'unknown',
  since: null,
  phase: 'none',
  graceUntil: null,
  queued: false,
};

function nextStatus(
  turn: Turn,
  { status, needsTurn, viewed, now }: StatusSample,
): Partial<Turn> & { status: Status } {
  if (needsTurn && turn.phase === 'open') return { status };
  if (status === 'working' && !needsTurn)
    return { status, phase: 'open', graceUntil: null, startingUntil: undefined };
  if (status === 'blocked') return { status, graceUntil: null };
  if (status === 'unknown' || status === 'starting') return { status };

  if (now < (turn.startingUntil ?? 0))
    return { status: 'working', startingUntil: undefined, graceUntil: now + FIRST_PROMPT_GRACE_MS };
  if (turn.queued) return { status: 'working', queued: false, graceUntil: now + PROMPT_GRACE_MS };
  if (turn.graceUntil !== null && now < turn.graceUntil) return { status: 'working' };
  const phase = turn.phase === 'none' ? 'none' : 'over';
  if (status === 'error') return { status, phase: 'none', graceUntil: null };
  const isNews = turn.phase === 'open' || turn.status === 'done';
  return { status: isNews && !viewed ? 'done' : 'idle', phase, graceUntil: null };
}

export function afterSample(earlier: Turn | undefined, sight: StatusSample): Turn {
  const isSameAgent = earlier !== undefined && (earlier.pid ?? sight.pid) === sight.pid;
  const turn = isSameAgent ? earlier : unseen;
  const next = nextStatus(turn, sight);
  const since = !isSameAgent ? null : next.status === turn.status ? turn.since : sight.now;
  return { ...turn, ...next, pid: sight.pid, since };
}

export function afterPrompt(
  earlier: Turn | undefined,
  prompt: { pid: number | null; now: number; graceMs: number; queued?: boolean },
): Turn {
  const { pid, now, graceMs, queued = false } = prompt;
  const since = earlier?.status === 'working' ? earlier.since : now;
  return { pid, status: 'working', since, phase: 'open', graceUntil: now + graceMs, queued };
}

export function afterLaunchWithPrompt(now: number): Turn {
  return { ...afterPrompt(undefined, { pid: null, now, graceMs: 0 }), startingUntil: now + SLOWEST_START_MS };
}

export function afterViewing(turn: Turn, now: number): Turn {
  return turn.status === 'done' ? { ...turn, status: 'idle', since: now } : turn;
}

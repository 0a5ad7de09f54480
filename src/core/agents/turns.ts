// Tracks an agent's status over time. A single frame cannot distinguish `done` from `idle`, or give a duration.
import type { Status } from '../types.js';
import type { Classification } from './classify.js';

export interface Turn {
  /** The agent's process. Null until a launched agent is first seen. */
  pid: number | null;
  status: Status;
  /** Null if it already had this status when it was first seen. */
  since: number | null;
  /** `over` lasts until the next turn, even after the user has viewed the result. */
  phase: 'none' | 'open' | 'over';
  /** A prompt was submitted. Until this time, an idle screen only means that the work is not visible yet. */
  graceUntil: number | null;
  /** A prompt is queued behind the running turn, so the next idle screen may be only a pause. */
  queued: boolean;
  /** The prompt was passed in argv. Until this time, the first idle screen may only mean that startup has ended. */
  startingUntil?: number;
  /** The last `StatusSample.unsettled`. */
  unsettled?: string;
}

export const PROMPT_GRACE_MS = 2000;
/** An agent shows its empty input box for a moment before it starts on the prompt in its argv. */
const FIRST_PROMPT_GRACE_MS = 5000;
/** How long an answer must stay unchanged, where nothing else shows that it is complete. */
const SETTLE_MS = 5000;
const STARTUP_TIMEOUT_MS = 120_000;

export interface StatusSample {
  pid: number;
  status: Classification['status'];
  needsTurn?: boolean;
  /** A digest of text that may still be growing. */
  unsettled?: string;
  /** The user has the pane on screen. */
  viewed: boolean;
  now: number;
}

const initialTurn: Turn = {
  pid: null,
  status: 'unknown',
  since: null,
  phase: 'none',
  graceUntil: null,
  queued: false,
};

function nextStatus(
  turn: Turn,
  { status, needsTurn, unsettled, viewed, now }: StatusSample,
): Partial<Turn> & { status: Status } {
  if (needsTurn && turn.phase === 'open') return { status };
  if (status === 'working' && !needsTurn)
    return { status, phase: 'open', graceUntil: null, startingUntil: undefined };
  if (status === 'blocked') return { status, graceUntil: null };
  if (status === 'unknown' || status === 'starting') return { status };

  if (turn.phase === 'open' && unsettled !== undefined && unsettled !== turn.unsettled)
    return { status: 'working', unsettled, graceUntil: now + SETTLE_MS, startingUntil: undefined };
  if (now < (turn.startingUntil ?? 0))
    return { status: 'working', startingUntil: undefined, graceUntil: now + FIRST_PROMPT_GRACE_MS };
  if (turn.queued) return { status: 'working', queued: false, graceUntil: now + PROMPT_GRACE_MS };
  if (turn.graceUntil !== null && now < turn.graceUntil) return { status: 'working' };
  const phase = turn.phase === 'none' ? 'none' : 'over';
  if (status === 'error') return { status, phase: 'none', graceUntil: null };
  const hasNewResult = turn.phase === 'open' || turn.status === 'done';
  return { status: hasNewResult && !viewed ? 'done' : 'idle', phase, graceUntil: null };
}

export function afterSample(previous: Turn | undefined, sample: StatusSample): Turn {
  const isSameAgent = previous !== undefined && (previous.pid ?? sample.pid) === sample.pid;
  const turn = isSameAgent ? previous : initialTurn;
  const next = nextStatus(turn, sample);
  const since = !isSameAgent ? null : next.status === turn.status ? turn.since : sample.now;
  return { ...turn, ...next, pid: sample.pid, since };
}

export function afterPrompt(
  previous: Turn | undefined,
  prompt: { pid: number | null; now: number; graceMs: number; queued?: boolean },
): Turn {
  const { pid, now, graceMs, queued = false } = prompt;
  const since = previous?.status === 'working' ? previous.since : now;
  return { pid, status: 'working', since, phase: 'open', graceUntil: now + graceMs, queued };
}

export function afterLaunchWithPrompt(now: number): Turn {
  return {
    ...afterPrompt(undefined, { pid: null, now, graceMs: 0 }),
    startingUntil: now + STARTUP_TIMEOUT_MS,
  };
}

export function afterViewing(turn: Turn, now: number): Turn {
  return turn.status === 'done' ? { ...turn, status: 'idle', since: now } : turn;
}

// The moment between the key that starts live typing and the first key that is sent. Live typing has no Enter
// to confirm, so "it works", typed into the list by mistake, must be told from `i` and then "t works" here.
import { dim } from '../components/spans.js';
import { whyUnwritable } from '../state/bindings.js';
import { focusOn, withPreview } from '../state/focus.js';
import type { Press } from '../state/key.js';
import { keyFor } from '../state/keys.js';
import { keyOf, targetOf } from '../state/listings.js';
import {
  andThen,
  browsing,
  callAndWait,
  type Effect,
  type ModeOf,
  type State,
  type Step,
  step,
  type TerminalSubject,
  type Update,
  withNotice,
} from '../state/model.js';
import { following } from '../state/preview.js';
import { allTerminals } from '../state/rows.js';
import {
  afterDroppedKeys,
  CLEAR_PAUSE_MS,
  hasRecentStrays,
  occursInText,
  WORD_GAP_MS,
} from '../state/typing.js';
import { askToConfirm } from './confirm.js';
import type { ModeDefinition } from './definition.js';
import { LEAVE_KEY, pressInType } from './type.js';

declare module '../state/model.js' {
  interface Modes {
    /** `early` holds the keys that have arrived since `at`, and have not been sent. */
    'type-start': { subject: TerminalSubject; at: number; early: Press[] };
  }
}

type Starting = ModeOf<'type-start'>;

/** After a shorter pause than CLEAR_PAUSE_MS, this many keys must follow, this many times faster. */
const BURST = { keys: 4, speed: 3 };

/** Whether keys that arrived at these times after the starting key were meant for the terminal. */
function judge(times: readonly number[]): 'meant' | 'stray' | 'unsure' {
  const [pause = 0, ...later] = times.map((time, index) => time - (times[index - 1] ?? 0));
  if (pause >= CLEAR_PAUSE_MS) return 'meant';
  if (pause < WORD_GAP_MS || later.some((gap) => gap * BURST.speed > pause)) return 'stray';
  return times.length >= BURST.keys ? 'meant' : 'unsure';
}

function beginTyping(state: State, subject: TerminalSubject, keys: readonly Press[] = []): Step {
  if (!allTerminals(state).some((listed) => keyOf(listed) === keyOf(subject)))
    return step(withNotice(browsing(state), `${subject.terminal.address} has closed.`, 'error'));
  const mode: ModeOf<'type'> = { kind: 'type', subject: { ...subject }, stopped: null };
  // In the Terminals view, because in the others a row disappears as its terminal changes.
  const typing = withPreview({ ...focusOn(following(state), keyOf(subject)), mode });
  return keys.reduce(
    (previous, key) => andThen(previous, (next) => pressInType(next, mode, key)),
    step(typing, { kind: 'watch-typing', subject: mode.subject }),
  );
}

/** A terminal that an agent holds is taken first, after asking. */
function takeAndBegin(state: State, subject: TerminalSubject): Step {
  const { address, lease } = subject.terminal;
  return askToConfirm(state, {
    question: `${address} is held by ${lease?.holder}. Take it, and type into it?`,
    declined: `${lease?.holder} still holds it.`,
    proceed: (confirmed) =>
      callAndWait(
        confirmed,
        `Taking ${address}`,
        {
          request: { name: 'lease.take', input: targetOf(subject), host: subject.workspace.host },
          subject: address,
        },
        (taken) => beginTyping(taken, subject),
      ),
  });
}

function cancel(state: State): Step {
  const text = `That looks like text, so nothing was typed. To type into a terminal, press Esc, then ${keyFor(state, 'type')}, and wait for TYPING.`;
  return step(withNotice({ ...browsing(state), typing: afterDroppedKeys(state.typing, state.clock) }, text));
}

/** Runs `update` after a while, unless a key has arrived by then. */
const ifNoKey = (mode: Starting, ms: number, update: Update): Effect => ({
  kind: 'delay',
  ms,
  update: (state) => (state.mode === mode ? update(state) : step(state)),
});

export function startTyping(state: State, subject: TerminalSubject): Step {
  if (hasRecentStrays(state.typing, state.clock)) return cancel(state);
  if (whyUnwritable(subject.terminal) === 'held') return takeAndBegin(state, subject);
  const mode: Starting = { kind: 'type-start', subject, at: state.clock, early: [] };
  return step(
    { ...state, mode },
    ifNoKey(mode, CLEAR_PAUSE_MS, (later) => beginTyping(later, subject)),
  );
}

export const typeStart: ModeDefinition<'type-start'> = {
  guard: 'none',
  captures: ['ctrl+c'],
  press(state, mode, key) {
    if (key.name === LEAVE_KEY) return step(browsing(state));
    const early = [...mode.early, key];
    const times = early.map(({ at }) => at - mode.at);
    const [pause = 0] = times;
    // No sentence starts with an arrow or Ctrl-C, and nobody pastes in the middle of a word.
    const isDeliberate =
      early.length === 1 && (!occursInText(key) || (key.name === 'paste' && pause >= WORD_GAP_MS));
    const verdict = isDeliberate ? 'meant' : judge(times);
    if (verdict === 'meant') return beginTyping(state, mode.subject, early);
    if (verdict === 'stray') return cancel(state);
    const waiting = { ...mode, early };
    return step({ ...state, mode: waiting }, ifNoKey(waiting, pause / BURST.speed, cancel));
  },
  footer: () => [[dim(' One moment… typing starts after a short pause')]],
};

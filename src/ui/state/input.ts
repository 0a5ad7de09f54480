// Routes every key, and guards against text that was typed or pasted into the wrong window. The rules
// depend on what a key would do, not on which key it is, so they also cover new actions and modes:
// - A key with a side effect is held briefly, in case the next key shows that it was part of a word.
// - A text box that stray text may have opened asks for a second Enter.
// - A question is cancelled by a key that arrives too soon.
import type { ActionName } from '../../core/config/key-table.js';
import { QUIT_KEY } from '../../core/config/keymap.js';
import type { Guard } from '../modes/definition.js';
import { definitionOf } from '../modes/table.js';
import { actions } from './actions.js';
import { isChoiceKey } from './answer.js';
import { whyUnavailable } from './bindings.js';
import type { Press } from './key.js';
import { actionOf } from './keys.js';
import {
  andThen,
  browsing,
  type Effect,
  type Mode,
  type State,
  type Step,
  step,
  withNotice,
  viewNames,
} from './model.js';
import { IGNORED, ignoreKey, movesCursor, rejectStray } from './strays.js';
import {
  CONFIRM_ENTER_MS,
  continuesWord,
  endsText,
  followsCharacter,
  gapBefore,
  hasEvenPace,
  hasRecentStrays,
  HOLD_MS,
  isCharacter,
  isIgnoring,
  occursInText,
  PASTE_GAP_MS,
  type Typing,
  withGap,
  WORD_END_MS,
  WORD_GAP_MS,
} from './typing.js';

/** How long a question rejects keys if stray text may have opened it. */
const SUSPECT_QUESTION_MS = 500;
const readOnlyEffects: Effect['kind'][] = [
  'query',
  'search',
  'delay',
  'read-history',
  'list-directories',
  'complete-path',
  'read-dialog',
];
/** The default keys of these actions are rarely a word's second letter, so they do not cancel a held key. */
const usualFollowers: (ActionName | undefined)[] = ['down', 'last', 'handoff', 'quit', ...viewNames];

const guardOf = (mode: Mode): Guard => (mode.kind === 'browse' ? 'commands' : definitionOf(mode).guard);

const isQuestion = (mode: Mode) => guardOf(mode) === 'question';

const captures = (mode: Mode, key: Press) =>
  mode.kind !== 'browse' && definitionOf(mode).captures?.some((name) => name === key.name);

const pauseForQuestion = ({ suspect, hasTakenKey }: Typing) =>
  suspect && !hasTakenKey ? SUSPECT_QUESTION_MS : WORD_GAP_MS;

/** A question is not drawn until it accepts keys, so an answer to a visible question is never rejected. */
export const drawableAt = ({ mode, typing }: State): number =>
  isQuestion(mode) && !typing.hasTakenKey ? typing.openedAt + pauseForQuestion(typing) : -Infinity;

const withTyping = (state: State, change: Partial<Typing>): State => ({
  ...state,
  typing: { ...state.typing, ...change },
});

const cancel = (state: State, key: Press) => rejectStray(browsing(state), key, `Cancelled. ${IGNORED}`);

/** Resets the key timing if the mode has changed. */
export function trackModeChange(before: State, state: State): State {
  if (state.mode.kind === before.mode.kind) return state;
  return withTyping(state, {
    openedAt: state.clock,
    hasTakenKey: false,
    openedInWord: false,
    gaps: [],
    suspect: null,
  });
}

/** Runs the key as an intended command, with no further check for stray text. */
function runKey(state: State, key: Press): Step {
  const { mode, typing } = state;
  const action = actionOf(state, key.name);
  let next: Step;
  if (mode.kind !== 'browse') {
    const taking = withTyping(state, { hasTakenKey: true });
    const closes = key.name === 'esc' && !captures(mode, key);
    next = closes ? step(browsing(taking)) : definitionOf(mode).press(taking, mode, key);
  } else if (action) {
    const reason = whyUnavailable(state, action);
    if (reason)
      return isCharacter(key)
        ? rejectStray(state, key, reason, 'error')
        : step(withNotice(state, reason, 'error'));
    next = actions[action](state);
  } else {
    return ignoreKey(state, key);
  }
  if (next.state.mode.kind === mode.kind) return next;
  const opened = withTyping(trackModeChange(state, next.state), {
    openedInWord: followsCharacter(typing, key),
    suspect: hasRecentStrays(typing, key.at) ? { askedAt: null } : null,
  });
  return step(opened, ...next.effects);
}

/** A fingerprint of what a key would do. It changes if the list changes while the key is held. */
const intentOf = ({ mode }: State, { effects }: Step) =>
  JSON.stringify([mode.kind, effects.filter(({ kind }) => kind === 'call' || kind === 'attach')]);

/** Holds a key with a side effect briefly, because the next key may show that it was part of some text. */
function runOrHold(state: State, key: Press): Step {
  const next = runKey(state, key);
  const acts =
    state.mode.kind === 'answer'
      ? !state.typing.hasTakenKey
      : next.effects.some(({ kind }) => !readOnlyEffects.includes(kind));
  if (!acts || !occursInText(key)) return next;
  // The `y` of "dynamic" must outlast a slow typist's next letter, because it kills or approves.
  const mayBeInWord = isQuestion(state.mode) && followsCharacter(state.typing, key);
  const ms = !isCharacter(key) ? PASTE_GAP_MS : mayBeInWord ? WORD_END_MS : HOLD_MS;
  const held = { key, ms, intent: intentOf(state, next) };
  return step(withTyping(state, { held }), { kind: 'hold', key, ms });
}

/** Runs the key if it is still being held. */
export function release(earlier: State, key: Press): Step {
  const { held } = earlier.typing;
  if (held?.key !== key) return step(earlier);
  const state = withTyping(earlier, { held: null });
  const next = runKey(state, key);
  return intentOf(state, next) === held.intent
    ? next
    : step(withNotice(state, `${key.name} was ignored, because the screen changed as you pressed it.`));
}

function cancelsHeld(state: State, held: Press, key: Press): boolean {
  const gap = key.at - held.at;
  if (!occursInText(key)) return false;
  if (!isCharacter(held)) return gap < PASTE_GAP_MS;
  if (gap >= (state.typing.held?.ms ?? 0)) return false;
  // The viewer's `e` is doubled in "keep", and followed by a usual key in "request".
  if (gap < PASTE_GAP_MS || state.mode.kind === 'diff') return true;
  if (key.name === 'enter') return state.mode.kind === 'answer' && !isChoiceKey(held);
  if (gap < WORD_GAP_MS || state.mode.kind === 'answer') return true;
  const action = actionOf(state, key.name);
  const takesThenSends =
    state.mode.kind === 'browse' && actionOf(state, held.name) === 'take' && action === 'send';
  return !(key.name === held.name || usualFollowers.includes(action) || takesThenSends);
}

function pressAfterHeld(earlier: State, held: Press, key: Press): Step {
  if (!cancelsHeld(earlier, held, key)) {
    const released = release(earlier, held);
    // `y` followed by Enter is one answer, so the Enter must not also attach.
    const endsAnswer = key.name === 'enter' && isQuestion(earlier.mode) && earlier.mode.kind !== 'answer';
    const quits = released.effects.some(({ kind }) => kind === 'quit');
    return endsAnswer || quits ? released : andThen(released, (state) => press(state, key));
  }
  const state = withTyping(earlier, { held: null });
  const { mode } = state;
  if (guardOf(mode) === 'commands') return rejectStray(state, key, `Cancelled. ${IGNORED}`);
  if (guardOf(mode) !== 'text') return cancel(state, key);
  // This is an unbracketed paste. The held Enter is a line break, and a final one must not submit the box.
  const broken = runKey(state, { name: 'paste', text: '\n', at: held.at }).state;
  return pressInBox(withTyping(broken, { suspect: { askedAt: null } }), key);
}

function pressInBox(earlier: State, given: Press): Step {
  const addsLine =
    given.exact === 'ctrl+j' && earlier.mode.kind !== 'browse' && definitionOf(earlier.mode).multiline;
  const key = addsLine ? { ...given, name: 'alt+enter' } : given;
  const state = { ...earlier, typing: withGap(earlier.typing, key) };
  const { typing, mode } = state;
  const isFirstOfWord = !typing.hasTakenKey && continuesWord(typing, key);
  const mayBeProse =
    mode.kind !== 'filter' && (isFirstOfWord || (key.name === 'enter' && hasEvenPace(typing)));
  const suspect = typing.suspect ?? (mayBeProse ? { askedAt: null } : null);
  if (!suspect || (mode.kind === 'filter' && !state.popup)) return runOrHold(state, key);
  if (key.name !== 'enter') return runOrHold(withTyping(state, { suspect: { askedAt: null } }), key);
  if (suspect.askedAt !== null && key.at - suspect.askedAt >= CONFIRM_ENTER_MS) return runOrHold(state, key);
  return step(
    withNotice(
      withTyping(state, { suspect: { askedAt: suspect.askedAt ?? key.at }, hasTakenKey: true }),
      'Nothing was done yet: this text may have been meant for another window. Press Enter again to confirm, or Esc to cancel.',
    ),
  );
}

function pressInQuestion(state: State, key: Press): Step {
  const { typing, mode } = state;
  if (key.name === 'esc') return runKey(state, key);
  if (mode.kind === 'answer' && typing.hasTakenKey) return runKey(state, key);
  // Almost any letter can follow the `a` of a word.
  const mayBeWord = mode.kind === 'answer' && isCharacter(key) && !isChoiceKey(key);
  const pause = Math.min(key.at - typing.openedAt, gapBefore(typing, key));
  const isEarly = pause < (mayBeWord ? WORD_END_MS : pauseForQuestion(typing));
  const isScrolling = 'scroll' in mode && ['j', 'k'].includes(key.name);
  if (occursInText(key) && isEarly && !isScrolling) return cancel(state, key);
  if (mode.kind === 'answer' && key.name === 'paste') return cancel(state, key);
  return runOrHold(state, key);
}

function pressInList(state: State, key: Press): Step {
  const { typing } = state;
  if (!occursInText(key)) return runKey(withTyping(state, { strays: null }), key);
  if (!isIgnoring(typing, key.at) && !endsText(typing, key)) return runOrHold(state, key);
  // A single mistyped key does not block cursor movement.
  const isMoving = typing.strays?.kind === 'one' && movesCursor(state, key);
  return isMoving ? runKey(state, key) : rejectStray(state, key, IGNORED);
}

const guards: Record<Guard, (state: State, key: Press) => Step> = {
  commands: pressInList,
  text: pressInBox,
  question: pressInQuestion,
  none: runKey,
};

function route(earlier: State, key: Press): Step {
  const { mode, typing } = earlier;
  if (typing.held) return pressAfterHeld(earlier, typing.held.key, key);
  const state = { ...earlier, notice: null, submitted: mode.kind === 'busy' ? earlier.submitted : null };
  return guards[guardOf(mode)](state, key);
}

export function press(earlier: State, key: Press): Step {
  if (key.name === QUIT_KEY && !captures(earlier.mode, key)) return step(earlier, { kind: 'quit' });
  const { state, effects } = route(earlier, key);
  // A queued key is checked when it is replayed, so it does not count as the last key yet.
  const isQueued = state.mode.kind === 'busy' && state.mode.queued.includes(key);
  return step(isQueued ? state : withTyping(state, { last: key }), ...effects);
}

// Every key passes through here. The rules judge what a key would do, not which key it is, so they also
// cover new actions and modes: an effect waits for the next key, a text box can be in doubt, and any
// other mode is a question that takes no early key.
import type { ActionName } from '../../core/config/key-table.js';
import { QUIT_KEY } from '../../core/config/keymap.js';
import { actions } from './actions.js';
import { isChoiceKey } from './answer.js';
import { whyUnavailable } from './bindings.js';
import { edit } from './editor.js';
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
  tell,
  viewNames,
} from './model.js';
import { pressInPopup } from './popup.js';
import { pressInMode } from './prompts.js';
import {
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
  withStray,
  WORD_END_MS,
  WORD_GAP_MS,
} from './typing.js';

/** Longer than a double Enter takes. */
const CONFIRM_ENTER_MS = 400;
/** How long a question waits for its first key when stray text may have opened it. */
const DOUBTED_QUESTION_MS = 500;
const readOnlyEffects: Effect['kind'][] = [
  'read-history',
  'list-directories',
  'complete-path',
  'read-dialog',
];
/** Their default keys seldom come second in a word, so they do not cancel the key that is held. */
const usualFollowers: (ActionName | undefined)[] = ['down', 'last', 'handoff', 'quit', ...viewNames];

const IGNORED = 'That looks like text, so keys are ignored until you pause or press Esc.';

const isQuestion = (mode: Mode) => !('editor' in mode) && !['browse', 'help', 'busy'].includes(mode.kind);

const pauseForQuestion = ({ doubt, hasTakenKey }: Typing) =>
  doubt && !hasTakenKey ? DOUBTED_QUESTION_MS : WORD_GAP_MS;

/** A question is drawn only once it takes keys, so an answer to one that you have seen always counts. */
export const drawableAt = ({ mode, typing }: State): number =>
  isQuestion(mode) && !typing.hasTakenKey ? typing.openedAt + pauseForQuestion(typing) : -Infinity;

const withTyping = (state: State, change: Partial<Typing>): State => ({
  ...state,
  typing: { ...state.typing, ...change },
});

const movesCursor = (state: State, key: Press | null) =>
  ['down', 'up'].includes(actionOf(state, key?.name ?? '') ?? '');

const stray = (state: State, key: Press, text: string, tone: 'info' | 'error' = 'info'): Step =>
  step(
    tell(
      { ...state, typing: withStray(state.typing, key, movesCursor(state, state.typing.last)) },
      text,
      tone,
    ),
  );

const cancel = (state: State, key: Press) => stray(browsing(state), key, `Cancelled. ${IGNORED}`);

/** Starts the timing of a mode that has just begun. */
export function noteOpening(before: State, state: State): State {
  if (state.mode.kind === before.mode.kind) return state;
  return withTyping(state, {
    openedAt: state.clock,
    hasTakenKey: false,
    openedInWord: false,
    gaps: [],
    doubt: null,
  });
}

/** What the key does if it was meant. */
function obey(state: State, key: Press): Step {
  const { mode, typing } = state;
  const action = actionOf(state, key.name);
  let next: Step;
  if (mode.kind !== 'browse') {
    const taking = withTyping(state, { hasTakenKey: true });
    next = (state.popup ? pressInPopup(taking, key) : undefined) ?? pressInMode(taking, mode, key);
  } else if (action) {
    const reason = whyUnavailable(state, action);
    if (reason)
      return isCharacter(key) ? stray(state, key, reason, 'error') : step(tell(state, reason, 'error'));
    next = actions[action](state);
  } else {
    const text =
      key.name === 'paste' ? 'Pasted text is ignored outside a text box.' : `${key.name} does nothing here.`;
    return occursInText(key) ? stray(state, key, text) : step(tell(state, text));
  }
  if (next.state.mode.kind === mode.kind) return next;
  const opened = withTyping(noteOpening(state, next.state), {
    openedInWord: followsCharacter(typing, key),
    doubt: hasRecentStrays(typing, key.at) ? { askedAt: null } : null,
  });
  return step(opened, ...next.effects);
}

/** Differs if the list has changed under a held key, so that it would act on something else. */
const intentOf = ({ mode }: State, { effects }: Step) =>
  JSON.stringify([mode.kind, effects.filter(({ kind }) => kind === 'call' || kind === 'attach')]);

/** A key that acts is held for a moment, because the key after it may show that it was part of some text. */
function obeyOrHold(state: State, key: Press): Step {
  const next = obey(state, key);
  const acts =
    state.mode.kind === 'answer'
      ? !state.typing.hasTakenKey
      : next.effects.some(({ kind }) => !readOnlyEffects.includes(kind));
  if (!acts || !occursInText(key)) return next;
  const ms = isCharacter(key) ? HOLD_MS : PASTE_GAP_MS;
  return step(withTyping(state, { held: { key, intent: intentOf(state, next) } }), { kind: 'hold', key, ms });
}

/** Lets the key act, if it is still held. */
export function release(earlier: State, key: Press): Step {
  const { held } = earlier.typing;
  if (held?.key !== key) return step(earlier);
  const state = withTyping(earlier, { held: null });
  const next = obey(state, key);
  return intentOf(state, next) === held.intent
    ? next
    : step(tell(state, `${key.name} was ignored, because the screen changed as you pressed it.`));
}

function cancelsHeld(state: State, held: Press, key: Press): boolean {
  const gap = key.at - held.at;
  if (!occursInText(key)) return false;
  if (!isCharacter(held)) return gap < PASTE_GAP_MS;
  if (gap >= HOLD_MS) return false;
  if (gap < PASTE_GAP_MS) return true;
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
    // `y` and Enter are one answer, so that Enter must not go on to attach.
    const endsAnswer = key.name === 'enter' && isQuestion(earlier.mode) && earlier.mode.kind !== 'answer';
    const quits = released.effects.some(({ kind }) => kind === 'quit');
    return endsAnswer || quits ? released : andThen(released, (state) => press(state, key));
  }
  const state = withTyping(earlier, { held: null });
  const { mode } = state;
  if (!('editor' in mode)) return cancel(state, key);
  // A paste without brackets. Its line break is text, and its last one must not submit it either.
  const editor = edit(mode.editor, { name: 'paste', text: '\n' });
  return pressInBox(withTyping({ ...state, mode: { ...mode, editor } }, { doubt: { askedAt: null } }), key);
}

function pressInBox(earlier: State, key: Press): Step {
  const state = { ...earlier, typing: withGap(earlier.typing, key) };
  const { typing, mode } = state;
  const isFirstOfWord = !typing.hasTakenKey && continuesWord(typing, key);
  const mayBeProse =
    mode.kind !== 'filter' && (isFirstOfWord || (key.name === 'enter' && hasEvenPace(typing)));
  const doubt = typing.doubt ?? (mayBeProse ? { askedAt: null } : null);
  if (!doubt || (mode.kind === 'filter' && !state.popup)) return obeyOrHold(state, key);
  if (key.name !== 'enter') return obeyOrHold(withTyping(state, { doubt: { askedAt: null } }), key);
  if (doubt.askedAt !== null && key.at - doubt.askedAt >= CONFIRM_ENTER_MS) return obeyOrHold(state, key);
  return step(
    tell(
      withTyping(state, { doubt: { askedAt: doubt.askedAt ?? key.at }, hasTakenKey: true }),
      'Nothing was done yet, because this text may have been meant for another window. Check it, then press Enter again, or Esc.',
    ),
  );
}

function pressInQuestion(state: State, key: Press): Step {
  const { typing, mode } = state;
  if (key.name === 'esc') return obey(state, key);
  if (mode.kind === 'answer' && typing.hasTakenKey) return obey(state, key);
  // Almost any letter can follow the `a` of a word.
  const mayBeWord = mode.kind === 'answer' && isCharacter(key) && !isChoiceKey(key);
  const pause = Math.min(key.at - typing.openedAt, gapBefore(typing, key));
  const isEarly = pause < (mayBeWord ? WORD_END_MS : pauseForQuestion(typing));
  const isScrolling = 'scroll' in mode && ['j', 'k'].includes(key.name);
  if (occursInText(key) && isEarly && !isScrolling) return cancel(state, key);
  if (mode.kind === 'answer' && key.name === 'paste') return cancel(state, key);
  return obeyOrHold(state, key);
}

function pressInList(state: State, key: Press): Step {
  const { typing } = state;
  if (!occursInText(key)) return obey(withTyping(state, { strays: null }), key);
  if (!isIgnoring(typing, key.at) && !endsText(typing, key)) return obeyOrHold(state, key);
  // One slip of the finger does not stop the cursor.
  const isMoving = typing.strays?.kind === 'one' && movesCursor(state, key);
  return isMoving ? obey(state, key) : stray(state, key, IGNORED);
}

function route(earlier: State, key: Press): Step {
  const { mode, typing } = earlier;
  if (typing.held) return pressAfterHeld(earlier, typing.held.key, key);
  const state = { ...earlier, notice: null, submitted: mode.kind === 'busy' ? earlier.submitted : null };
  if (mode.kind === 'browse') return pressInList(state, key);
  if ('editor' in mode) return pressInBox(state, key);
  return isQuestion(mode) ? pressInQuestion(state, key) : obey(state, key);
}

export function press(earlier: State, key: Press): Step {
  if (key.name === QUIT_KEY) return step(earlier, { kind: 'quit' });
  const { state, effects } = route(earlier, key);
  // A key that waits for a call is judged when its turn comes.
  const isQueued = state.mode.kind === 'busy' && state.mode.queued.includes(key);
  return step(isQueued ? state : withTyping(state, { last: key }), ...effects);
}

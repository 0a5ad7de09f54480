// The moment between the key that starts live typing and the first key that is sent. Live typing has no Enter
// to confirm, so "it works", typed into the list by mistake, must be told from `i` and then "t works" here.
import { QUIT_KEY } from '../../core/config/keymap.js';
import { WARNING } from '../components/palette.js';
import { dim } from '../components/spans.js';
import { following } from '../preview/screen.js';
import { whyUnwritable } from '../state/bindings.js';
import { editorWith } from '../state/editor.js';
import { focusOn, withPreview } from '../state/focus.js';
import type { Press } from '../state/key.js';
import { keyOf, targetOf } from '../state/listings.js';
import { wrappedMessage } from '../state/message-lines.js';
import { callAndWait } from '../state/calls.js';
import {
  andThen,
  browsing,
  type Effect,
  type ModeOf,
  type State,
  type Step,
  step,
  type TerminalSubject,
  type Update,
  withNotice,
} from '../state/model.js';
import { allTerminals } from '../state/rows.js';
import {
  CLEAR_PAUSE_MS,
  CONFIRM_ENTER_MS,
  hasRecentStrays,
  occursInText,
  WORD_GAP_MS,
} from '../state/typing.js';
import { askToConfirm } from './confirm.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';
import { LEAVE_KEY, pressInType } from './type.js';

declare module '../state/model.js' {
  interface Modes {
    'type-start': {
      subject: TerminalSubject;
      at: number;
      /** The keys that have arrived since `at`, and have not been sent. */
      early: Press[];
      /** They may be stray text, so they wait for confirmation. */
      isDoubtful: boolean;
    };
  }
}

type Starting = ModeOf<'type-start'>;

const CONFIRM_KEY = 'ctrl+y';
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

/** Runs `update` after a while, unless a key has arrived by then. */
const ifNoKey = (mode: Starting, ms: number, update: Update): Effect => ({
  kind: 'delay',
  ms,
  update: (state) => (state.mode === mode ? update(state) : step(state)),
});

export function startTyping(state: State, subject: TerminalSubject): Step {
  if (whyUnwritable(subject.terminal) === 'held') return takeAndBegin(state, subject);
  const isDoubtful = hasRecentStrays(state.typing, state.clock);
  const mode: Starting = { kind: 'type-start', subject, at: state.clock, early: [], isDoubtful };
  if (isDoubtful) return step({ ...state, mode });
  return step(
    { ...state, mode },
    ifNoKey(mode, CLEAR_PAUSE_MS, (later) => beginTyping(later, subject)),
  );
}

const doubt = (state: State, mode: Starting) => step({ ...state, mode: { ...mode, isDoubtful: true } });

/** The keys are kept until the user confirms them, as the text of a suspect text box is. */
function pressInDoubt(state: State, mode: Starting, key: Press): Step {
  const last = mode.early.at(-1);
  const isSecondEnter =
    key.name === 'enter' && last?.name === 'enter' && key.at - last.at >= CONFIRM_ENTER_MS;
  if (key.name === CONFIRM_KEY || isSecondEnter) return beginTyping(state, mode.subject, mode.early);
  if (key.name === QUIT_KEY) return step(browsing(state));
  return doubt(state, { ...mode, early: [...mode.early, key] });
}

const shownAs = ({ name, text }: Press) => text || (name === 'enter' ? '⏎' : `<${name}>`);

export const typeStart: ModeDefinition<'type-start'> = {
  guard: 'none',
  captures: ['ctrl+c'],
  press(state, mode, key) {
    if (key.name === LEAVE_KEY) return step(browsing(state));
    if (mode.isDoubtful) return pressInDoubt(state, mode, key);
    const early = [...mode.early, key];
    const times = early.map(({ at }) => at - mode.at);
    const [pause = 0] = times;
    // No sentence starts with an arrow or Ctrl-C, and nobody pastes in the middle of a word.
    const isDeliberate =
      early.length === 1 && (!occursInText(key) || (key.name === 'paste' && pause >= WORD_GAP_MS));
    const verdict = isDeliberate ? 'meant' : judge(times);
    if (verdict === 'meant') return beginTyping(state, mode.subject, early);
    const waiting = { ...mode, early };
    if (verdict === 'stray') return doubt(state, waiting);
    return step(
      { ...state, mode: waiting },
      ifNoKey(waiting, pause / BURST.speed, (later) => doubt(later, waiting)),
    );
  },
  footer(state, { subject: { terminal }, early, isDoubtful }) {
    if (!isDoubtful) return [[dim(` Typing into ${terminal.address} starts after a short pause…`)]];
    const text = terminal.inputRequest?.secret ? '' : early.map(shownAs).join('');
    const confirm = early.at(-1)?.name === 'enter' ? `enter again or ${CONFIRM_KEY}` : CONFIRM_KEY;
    return [
      ...wrappedMessage(
        state,
        'Nothing was typed yet: this may have been meant for another window.',
        WARNING,
      ),
      promptLine(`Type into ${terminal.address}:`, editorWith(text), '', state.size.columns),
      [dim(` ${confirm} types it and goes on · esc cancels`)],
    ];
  },
};

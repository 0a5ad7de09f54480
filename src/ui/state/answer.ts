// Answer mode forwards keys to one dialog, one at a time, and reads the terminal before and after each.
import { isSameDialog, showsTyped } from './dialog.js';
import type { Key } from './key.js';
import { keyFor } from './keys.js';
import { keyOf } from './listings.js';
import {
  browsing,
  type Message,
  type ModeOf,
  type State,
  type Step,
  step,
  withNotice,
  type TerminalSubject,
} from './model.js';
import { isCharacter } from './typing.js';

type Answering = ModeOf<'answer'>;

// Esc leaves this mode, so the terminal's Escape needs another key.
const closingKeys = new Map(Object.entries({ enter: 'Enter', 'ctrl+x': 'Escape' }));
const editingKeys = new Map(
  Object.entries({
    tab: 'Tab',
    space: 'Space',
    backspace: 'BSpace',
    up: 'Up',
    down: 'Down',
    left: 'Left',
    right: 'Right',
  }),
);

const tmuxNameOf = (key: Key) =>
  closingKeys.get(key.name) ?? editingKeys.get(key.name) ?? (isCharacter(key) ? key.text : undefined);

export const isChoiceKey = ({ name }: Key) => /^[\dyn]$/i.test(name);

/** Sends the next queued key. If there is none, only reads the dialog. */
function exchange(state: State, mode: Answering): Step {
  const [key, ...queued] = mode.queued;
  const { subject, screen } = mode;
  const keys = key && tmuxNameOf(key);
  return step(
    { ...state, mode: { ...mode, queued, isWaiting: true } },
    key && keys && screen !== null
      ? { kind: 'answer', subject, screen, key, keys }
      : { kind: 'read-dialog', subject },
  );
}

export function startAnswering(state: State, subject: TerminalSubject): Step {
  const screen = state.preview?.key === keyOf(subject) ? state.preview.text : null;
  // The subject is copied, so that its identity separates this mode's replies from an earlier mode's.
  return exchange(state, {
    kind: 'answer',
    subject: { ...subject },
    screen,
    isFresh: false,
    isWaiting: false,
    queued: [],
    back: 0,
  });
}

export function refreshDialog(state: State): Step {
  return state.mode.kind === 'answer' && !state.mode.isWaiting ? exchange(state, state.mode) : step(state);
}

export function pressInAnswer(state: State, mode: Answering, key: Key): Step {
  if (tmuxNameOf(key) === undefined)
    return step(withNotice(state, `${key.name} was not sent. To use it, attach to the terminal.`));
  const next = { ...mode, queued: [...mode.queued, key] };
  return mode.isWaiting ? step({ ...state, mode: next }) : exchange(state, next);
}

/** Leaves answer mode. Keys that follow at once were meant for the dialog, so they are ignored as stray. */
function end(state: State, mode: Answering, reason: string, tone?: 'error'): Step {
  const dropped = mode.queued.length > 0 || state.typing.held ? ' Later keys were not sent.' : '';
  const strays = { kind: dropped ? 'many' : 'ended', at: state.clock } as const;
  return step(
    withNotice(
      { ...browsing(state), typing: { ...state.typing, held: null, strays } },
      reason + dropped,
      tone,
    ),
  );
}

function isStillOpen(before: string, after: string, sent: Key | undefined): boolean {
  if (!sent) return isSameDialog(before, after);
  if (editingKeys.has(sent.name)) return true;
  // An unchanged screen may mean that the agent has not read the key yet, and will close the dialog when it does.
  return after !== before && (isSameDialog(before, after) || showsTyped(before, after, sent.text));
}

export function dialogRead(
  state: State,
  { subject, screen, sent, error }: Extract<Message, { kind: 'dialog-read' }>,
): Step {
  const { mode } = state;
  if (mode.kind !== 'answer' || mode.subject !== subject)
    return step(error ? withNotice(state, error, 'error') : state);
  const { address } = subject.terminal;
  if (error) return end(state, mode, error, 'error');
  if (screen === null) return end(state, mode, `The dialog in ${address} has closed.`);
  const again = `Press ${keyFor(state, 'answer')} to continue answering.`;
  if (sent && closingKeys.has(sent.name))
    return end(state, mode, `Sent ${tmuxNameOf(sent)}, and ${address} still shows a dialog. ${again}`);

  const next = { ...mode, screen, isFresh: true, isWaiting: false };
  if (mode.screen !== null && isStillOpen(mode.screen, screen, sent))
    return next.queued.length > 0 ? exchange(state, next) : step({ ...state, mode: next });
  // The preview was stale, but the user has not pressed a key based on it, so show the real dialog.
  if (!mode.isFresh && mode.queued.length === 0 && !state.typing.held)
    return step({ ...state, mode: next, typing: { ...state.typing, openedAt: state.clock } });
  const what = sent
    ? `Sent ${sent.name}, and ${address} still shows a dialog.`
    : `The dialog in ${address} has changed.`;
  return end(state, mode, `${what} ${again}`);
}

// Live typing: every key goes to one terminal, which the preview shows. type-start.ts decides when it begins.
import type { Result } from '../../core/operations/table.js';
import { PERSON } from '../../core/types.js';
import { inside } from '../components/area.js';
import { ERROR, WARNING } from '../components/palette.js';
import { dim, span } from '../components/spans.js';
import { cursorView } from '../state/cursor-view.js';
import type { Key } from '../state/key.js';
import { keyFor } from '../state/keys.js';
import { layoutOf } from '../state/layout.js';
import { keyOf } from '../state/listings.js';
import { wrappedMessage } from '../state/message-lines.js';
import {
  browsing,
  type ModeOf,
  type State,
  type Step,
  step,
  type TerminalSubject,
  withNotice,
} from '../state/model.js';
import { shownTerminal } from '../state/rows.js';
import { strokeOf } from '../state/terminal-keys.js';
import type { ModeDefinition } from './definition.js';

declare module '../state/model.js' {
  interface Modes {
    type: {
      /** Its identity separates this mode's keys and screens from an earlier mode's. */
      subject: TerminalSubject;
      /** Why keys are no longer sent. The mode stays open, so that they do not become commands in the list. */
      stopped: string | null;
    };
  }
}

export const LEAVE_KEY = 'ctrl+]';

export const isTypingInto = ({ mode }: State, subject: TerminalSubject) =>
  mode.kind === 'type' && mode.subject === subject && mode.stopped === null;

export function withLiveScreen(state: State, subject: TerminalSubject, screen: Result<'screen'>): State {
  const { preview } = layoutOf(state);
  if (!preview || !isTypingInto(state, subject)) return state;
  return { ...state, preview: { key: keyOf(subject), text: cursorView(screen, inside(preview)) } };
}

export function stopTyping(state: State, subject: TerminalSubject, reason: string): State {
  if (!isTypingInto(state, subject)) return withNotice(state, reason, 'error');
  return { ...state, mode: { kind: 'type', subject, stopped: reason } };
}

function leave(state: State): Step {
  const isHeld = shownTerminal(state)?.terminal.lease?.holder === PERSON;
  const left = browsing(state);
  return step(
    isHeld ? withNotice(left, `You still hold it. Press ${keyFor(state, 'take')} to give it back.`) : left,
  );
}

export function pressInType(state: State, { subject, stopped }: ModeOf<'type'>, key: Key): Step {
  if (key.name === LEAVE_KEY || (stopped !== null && key.name === 'esc')) return leave(state);
  if (stopped !== null) return step(state);
  const stroke = strokeOf(key);
  return stroke
    ? step(state, { kind: 'keystroke', subject, stroke })
    : step(withNotice(state, 'That key was not sent. To use it, attach to the terminal.'));
}

export const type: ModeDefinition<'type'> = {
  guard: 'none',
  captures: ['esc', 'ctrl+c'],
  press: pressInType,
  // Keys must never go to a terminal other than the one on screen.
  refresh(state, { subject, stopped }) {
    const shown = shownTerminal(state);
    const isShown = shown !== undefined && keyOf(shown) === keyOf(subject);
    return step(
      isShown || stopped ? state : stopTyping(state, subject, `${subject.terminal.address} has closed.`),
    );
  },
  footer(state, { subject, stopped }) {
    const style = { bold: true, inverse: true };
    if (stopped !== null)
      return [
        ...wrappedMessage(state, `✗ ${stopped}`, ERROR),
        [
          span(' STOPPED ', { ...style, color: ERROR }),
          span(' Keys are not sent.'),
          dim(` esc or ${LEAVE_KEY} leaves`),
        ],
      ];
    return [
      [
        span(' TYPING ', { ...style, color: WARNING }),
        span(` ${LEAVE_KEY} leaves`, { bold: true }),
        span(` · every other key goes to ${subject.terminal.address}`, { color: WARNING }),
      ],
    ];
  },
};

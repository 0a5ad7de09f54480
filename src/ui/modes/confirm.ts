// A question that `y` answers, with the list of what it will affect.
import { WARNING } from '../components/palette.js';
import { wrappedMessage } from '../state/message-lines.js';
import { browsing, type Modes, type State, type Step, step, type Update } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { answersLine, decline, scroll, withDetails } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    confirm: {
      question: string;
      /** Always shown in full. */
      listing?: { title: string; items: string[] };
      /** The notice after any other answer. */
      declined: string;
      proceed: Update;
      scroll: number;
    };
  }
}

export const askToConfirm = (state: State, question: Omit<Modes['confirm'], 'scroll'>): Step =>
  step({ ...state, mode: { kind: 'confirm', ...question, scroll: 0 } });

export const confirm: ModeDefinition<'confirm'> = {
  guard: 'question',
  press(state, mode, key) {
    if (key.name === 'y' || key.name === 'Y') return mode.proceed(browsing(state));
    return (mode.listing && scroll(state, mode, key.name)) ?? decline(state, key, mode.declined);
  },
  ...withDetails<Modes['confirm']>(
    (_, { listing }) => listing && { title: listing.title, paragraphs: listing.items },
    (state, { question }, scrollHint) => [
      ...wrappedMessage(state, question, WARNING),
      answersLine('y/N', `any other key cancels${scrollHint}`),
    ],
  ),
};

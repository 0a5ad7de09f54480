import type { UndeliveredPrompt } from '../../core/format/inbox.js';
import { browsing, type ModeOf, type OnHost, type Request, step } from '../state/model.js';
import { remember } from '../state/sending.js';
import type { ModeDefinition } from './definition.js';
import { answersLine, decline, scroll, withDetails } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    undelivered: { prompt: OnHost<UndeliveredPrompt>; scroll: number };
  }
}

export const undelivered: ModeDefinition<'undelivered'> = {
  guard: 'question',
  press(state, mode, key) {
    const { id, terminal, text, host } = mode.prompt;
    if (key.name !== 'y' && key.name !== 'x')
      return scroll(state, mode, key.name) ?? decline(state, key, 'The prompt is still in the inbox.');
    // The old prompt is removed only after the new one is accepted, and the send box can still recall its text.
    const resend: Request = { name: 'send', input: { target: terminal, text, whenIdle: true }, host };
    return step(browsing(remember(state, text)), {
      kind: 'call',
      first: key.name === 'y' ? resend : undefined,
      request: { name: 'queue.rm', input: { id }, host },
      subject: terminal,
    });
  },
  ...withDetails<ModeOf<'undelivered'>>(
    (_, { prompt: { actor, terminal, reason, text } }) => ({
      title: 'Undelivered prompt',
      paragraphs: [`Queued by ${actor} for ${terminal}. ${reason ?? ''}`, '', text],
    }),
    (_, __, scrollHint) => [answersLine('y resend · x remove', `esc keeps it${scrollHint}`)],
  ),
};

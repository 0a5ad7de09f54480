import type { UndeliveredPrompt } from '../../core/format/inbox.js';
import type { Result } from '../../core/operations/table.js';
import { browsing, type Effect, type ModeOf, type OnHost, step } from '../state/model.js';
import { remember } from '../state/sending.js';
import type { ModeDefinition } from './definition.js';
import { answersLine, decline, scroll, withDetails } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    undelivered: { prompt: OnHost<UndeliveredPrompt>; scroll: number };
  }
}

/** After any other result the old prompt stays in the inbox, and the notice says what happened. */
const wasAccepted = (sent?: Result<'send'>) =>
  ['submitted', 'queued', 'scheduled'].includes(sent?.outcome ?? '');

export const undelivered: ModeDefinition<'undelivered'> = {
  guard: 'question',
  press(state, mode, key) {
    const { id, terminal, text, host } = mode.prompt;
    if (key.name !== 'y' && key.name !== 'x')
      return scroll(state, mode, key.name) ?? decline(state, key, 'The prompt is still in the inbox.');
    const remove: Effect = {
      kind: 'call',
      request: { name: 'queue.rm', input: { id }, host },
      subject: terminal,
    };
    const resend: Effect = {
      kind: 'call',
      request: { name: 'send', input: { target: terminal, text, whenIdle: true }, host },
      subject: terminal,
      done: (result) => (later) =>
        wasAccepted(result as Result<'send'> | undefined) ? step(later, remove) : step(later),
    };
    // The send box can still recall the text.
    return step(browsing(remember(state, text)), key.name === 'y' ? resend : remove);
  },
  ...withDetails<ModeOf<'undelivered'>>(
    (_, { prompt: { actor, terminal, reason, text } }) => ({
      title: 'Undelivered prompt',
      paragraphs: [`Queued by ${actor} for ${terminal}. ${reason ?? ''}`, '', text],
    }),
    (_, __, scrollHint) => [answersLine('y resend · x remove', `esc keeps it${scrollHint}`)],
  ),
};

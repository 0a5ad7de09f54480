import { text, toggle } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { targetParameters } from './parameters.js';

export const inboxOperations = {
  inbox: operation({
    summary: 'List what needs your attention',
    example: '--json',
    effect: 'read',
    callers: 'anyone',
    withoutStore: 'user',
    parameters: {},
    load: async () => (await import('../handlers/inbox.js')).inbox,
  }),
  dismiss: operation({
    summary: "Remove a terminal's item from the Inbox",
    example: 'api:dev',
    effect: 'change',
    callers: 'user',
    parameters: targetParameters,
    load: async () => (await import('../handlers/dismiss.js')).dismiss,
  }),
  reply: operation({
    summary: "Type a line into an agent's command, only if it is still waiting for input",
    example: null,
    effect: 'change',
    callers: 'user',
    locksFirst: true,
    parameters: {
      ...targetParameters,
      text: freeText(required(null, text, 'the line, which is not recorded')),
      secret: optional(null, toggle, 'fail unless the command is asking for a secret'),
    },
    load: async () => (await import('../handlers/inbox.js')).reply,
  }),
};

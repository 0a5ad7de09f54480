import { count, name, toggle } from '../../config/validators.js';
import { operation, optional } from '../definition.js';
import { targetParameters } from './parameters.js';

export const answerOperations = {
  answer: operation({
    summary: "Print a coding agent's whole last answer",
    example: 'api:claude',
    effect: 'read',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      all: optional('--all', toggle, "print the conversation's prompts and replies"),
      glance: optional(null, toggle, "read as a preview, without clearing the agent's done status"),
      cursor: optional('--cursor <cursor>', name, 'continue reading a truncated answer'),
      maxJsonBytes: optional(null, count, "the maximum size of the answer's text as JSON"),
    },
    load: async () => (await import('../handlers/answer.js')).answer,
  }),
};

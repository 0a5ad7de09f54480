import { count, duration, name, text } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { anyTarget, targetParameters } from './parameters.js';

const queue = () => import('../handlers/queue.js');

export const promptOperations = {
  prompt: operation({
    summary: 'Prompt a coding agent when it is free, and print its answer',
    example: "api:claude 'review the last commit'",
    effect: 'change',
    callers: 'anyone',
    endsWithCaller: true,
    parameters: {
      ...targetParameters,
      text: freeText(optional('[text]', text, 'the prompt; put -- before it if it starts with a dash')),
      timeout: optional('--timeout <duration>', duration, 'stop waiting after this long (default: 10m)'),
      fence: optional('--fence <n>', count, 'fail unless the lease still has this fence number'),
      maxJsonBytes: optional(null, count, "the maximum size of the answer's text as JSON"),
    },
    load: async () => (await import('../handlers/prompt.js')).prompt,
  }),
  'queue.ls': operation({
    summary: 'List the prompts that are queued, or could not be delivered',
    example: 'api:claude',
    effect: 'read',
    callers: 'anyone',
    parameters: { target: anyTarget },
    load: async () => (await queue()).list,
  }),
  'queue.rm': operation({
    summary: 'Remove a queued or failed prompt',
    example: '3fa9c1d2',
    effect: 'change',
    callers: 'anyone',
    parameters: { id: required('<id>', name, 'the id that lmx queue ls shows') },
    load: async () => (await queue()).remove,
  }),
};

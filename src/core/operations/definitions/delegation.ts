import { name } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';

export const delegationOperations = {
  delegate: operation({
    summary: 'Start a coding agent that works for the calling agent',
    example: null,
    effect: 'change',
    callers: 'anyone',
    parameters: {
      agent: required(null, name, 'the coding agent to start'),
      session: required(null, name, "the caller's key for this instance of the agent"),
      prompt: freeText(optional(null, name, "the agent's first prompt")),
      branch: optional(null, name, 'start it in a new worktree, on this new branch'),
    },
    load: async () => (await import('../handlers/delegation.js')).launchAgent,
  }),
};

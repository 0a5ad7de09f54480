import { listOf, name } from '../../config/validators.js';
import { operation, optional } from '../definition.js';

export const activityOperations = {
  activity: operation({
    summary: "List terminals' tasks, commands, ports and queued prompts",
    example: null,
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: { addresses: optional(null, listOf(name), 'describe only these terminals') },
    load: async () => (await import('../handlers/activity.js')).activity,
  }),
};

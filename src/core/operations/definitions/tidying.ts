import { listOf, name, toggle } from '../../config/validators.js';
import { operation, optional, required } from '../definition.js';
import { targetParameters } from './parameters.js';

export const tidyingOperations = {
  rename: operation({
    summary: 'Rename a terminal or a workspace',
    example: 'api:shell tests',
    effect: 'change',
    callers: 'user',
    parameters: { ...targetParameters, name: required('<name>', name, 'the new name') },
    load: async () => (await import('../../launch/rename.js')).rename,
  }),
  prune: operation({
    summary: 'Remove stopped workspaces and exited terminals, without deleting any files',
    example: '--dry-run',
    effect: 'change',
    callers: 'user',
    parameters: {
      dryRun: optional('--dry-run', toggle, 'only list what would be removed'),
      confirmed: optional(null, listOf(name), 'remove only what has one of these names'),
    },
    load: async () => (await import('../../workspaces/prune.js')).prune,
  }),
};

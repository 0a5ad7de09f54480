import { count } from '../../config/validators.js';
import { operation, optional } from '../definition.js';

export const eventOperations = {
  events: operation({
    summary: 'Show status changes, exits and lease changes',
    example: '--after 120 --follow --json',
    effect: 'read',
    callers: 'anyone',
    parameters: { after: optional('--after <id>', count, 'show only events after this id') },
    load: async () => (await import('../handlers/events.js')).events,
  }),
  watcher: operation({
    summary: 'Run the background watcher, which lmx starts by itself',
    example: '',
    effect: 'read',
    callers: 'user',
    endsWithCaller: true,
    parameters: {},
    load: async () => (await import('../handlers/watcher.js')).runWatcher,
  }),
};

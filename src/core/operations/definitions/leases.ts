import { count, duration, name, textThat, timeToLive, toggle } from '../../config/validators.js';
import { isActorName } from '../../leases/lease-state.js';
import { operation, optional, required } from '../definition.js';
import { targetParameters, anyTarget } from './parameters.js';

const actor = textThat('a name of letters, digits and _ . : @ + -', (given) => isActorName(given));
const ttl = optional('--ttl <duration>', timeToLive, 'how long it lasts without a write');

const leases = () => import('../handlers/leases.js');

export const leaseOperations = {
  'lease.acquire': operation({
    summary: 'Become the only writer of a terminal',
    example: 'api:shell --as reviewer --wait 1m',
    effect: 'change',
    callers: 'anyone',
    endsWithCaller: true,
    parameters: {
      ...targetParameters,
      ttl,
      pid: optional('--pid <n>', count, 'end the lease when this process dies'),
      wait: optional('--wait <duration>', duration, 'queue for it this long'),
      attended: optional(null, toggle, 'tie it to this process, which keeps it with attend'),
    },
    load: async () => (await leases()).acquire,
  }),
  'lease.renew': operation({
    summary: 'Extend your lease',
    example: 'api:shell --as reviewer',
    effect: 'change',
    callers: 'anyone',
    parameters: { ...targetParameters, ttl },
    load: async () => (await leases()).renew,
  }),
  'lease.release': operation({
    summary: 'Give a terminal up, or back to the agent that you took it from',
    example: 'api:shell',
    effect: 'change',
    callers: 'anyone',
    withoutStore: 'person',
    parameters: targetParameters,
    load: async () => (await leases()).release,
  }),
  'lease.take': operation({
    summary: 'Take a terminal from whoever holds it',
    example: 'api:shell',
    effect: 'change',
    callers: 'person',
    withoutStore: 'person',
    parameters: targetParameters,
    load: async () => (await leases()).take,
  }),
  'lease.handoff': operation({
    summary: 'Offer your lease to one other actor',
    example: 'api:shell --as lead --to reviewer',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      to: required('--to <actor>', actor, 'who may acquire it'),
      ttl: optional(
        '--ttl <duration>',
        timeToLive,
        "how long the offer stands (default: the lease's own time)",
      ),
    },
    load: async () => (await leases()).handoff,
  }),
  'lease.show': operation({
    summary: 'Show who holds a terminal, and who waits',
    example: 'api:shell',
    effect: 'look',
    callers: 'anyone',
    parameters: targetParameters,
    load: async () => (await leases()).show,
  }),
  'lease.ls': operation({
    summary: 'List all leases',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await leases()).list,
  }),
  attend: operation({
    summary: 'Renew the leases that are tied to this process. Too frequent for the journal',
    example: null,
    effect: 'look',
    callers: 'anyone',
    parameters: { leaving: optional(null, toggle, 'release them instead') },
    load: async () => (await import('../handlers/heartbeat.js')).heartbeat,
  }),
  log: operation({
    summary: 'Show the journal of changes and refusals',
    example: 'api --since 1h',
    effect: 'look',
    callers: 'anyone',
    // The TUI asks in this way beside each listing, which carries the warning.
    withoutStore: ({ collect }) => collect === false,
    parameters: {
      target: anyTarget,
      actor: optional('--actor <name>', name, "only this actor's events"),
      since: optional('--since <duration>', duration, 'only this far back'),
      limit: optional('--limit <n>', count, 'only the newest so many'),
      collect: optional(null, toggle, 'false: do not first ask tmux for the events that wait there'),
      after: optional(null, count, 'only events after this id'),
    },
    load: async () => (await import('../handlers/log.js')).log,
  }),
};

import { count, duration, name, textThat, timeToLive, toggle } from '../../config/validators.js';
import { isActorName } from '../../leases/lease-state.js';
import { operation, optional, required } from '../definition.js';
import { targetParameters, anyTarget } from './parameters.js';

const actor = textThat('a name of letters, digits and _ . : @ + -', (given) => isActorName(given));
const ttl = optional('--ttl <duration>', timeToLive, 'how long the lease lasts without a write');

const leases = () => import('../handlers/leases.js');

export const leaseOperations = {
  'lease.acquire': operation({
    summary: 'Acquire exclusive write access to a terminal',
    example: 'api:shell --as reviewer --wait 1m',
    effect: 'change',
    callers: 'anyone',
    endsWithCaller: true,
    parameters: {
      ...targetParameters,
      ttl,
      pid: optional('--pid <n>', count, 'end the lease when this process exits'),
      wait: optional('--wait <duration>', duration, 'wait in the queue for up to this long'),
      attended: optional(null, toggle, 'tie the lease to this process, which renews it with attend'),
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
    summary: 'Release a lease, or return the terminal to the agent you took it from',
    example: 'api:shell',
    effect: 'change',
    callers: 'anyone',
    withoutStore: 'user',
    parameters: targetParameters,
    load: async () => (await leases()).release,
  }),
  'lease.take': operation({
    summary: 'Take over a terminal from its current holder',
    example: 'api:shell',
    effect: 'change',
    callers: 'user',
    withoutStore: 'user',
    parameters: targetParameters,
    load: async () => (await leases()).take,
  }),
  'lease.handoff': operation({
    summary: 'Offer your lease to another actor',
    example: 'api:shell --as lead --to reviewer',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      to: required('--to <actor>', actor, 'the actor that may acquire the lease'),
      ttl: optional('--ttl <duration>', timeToLive, "how long the offer is valid (default: the lease's TTL)"),
    },
    load: async () => (await leases()).handoff,
  }),
  'lease.show': operation({
    summary: 'Show who holds a terminal and who is waiting for it',
    example: 'api:shell',
    effect: 'read',
    callers: 'anyone',
    parameters: targetParameters,
    load: async () => (await leases()).show,
  }),
  'lease.ls': operation({
    summary: 'List all leases',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {},
    load: async () => (await leases()).list,
  }),
  attend: operation({
    summary: 'Renew the leases that are tied to this process',
    example: null,
    // Not declared as a change, because it runs too often to record in the journal.
    effect: 'read',
    callers: 'anyone',
    parameters: { leaving: optional(null, toggle, 'release them instead') },
    load: async () => (await import('../../workspaces/heartbeat.js')).heartbeat,
  }),
  log: operation({
    summary: 'Show the journal of changes and refused calls',
    example: 'api --since 1h',
    effect: 'read',
    callers: 'anyone',
    // The TUI makes this call alongside each listing, and the listing already reports the outage.
    withoutStore: ({ collect }) => collect === false,
    parameters: {
      target: anyTarget,
      actor: optional('--actor <name>', name, "show only this actor's events"),
      since: optional('--since <duration>', duration, 'show only events newer than this'),
      limit: optional('--limit <n>', count, 'show only the newest n events'),
      collect: optional(null, toggle, 'set to false to skip collecting pending events from tmux'),
      after: optional(null, count, 'show only events after this id'),
    },
    load: async () => (await import('../handlers/log.js')).log,
  }),
};

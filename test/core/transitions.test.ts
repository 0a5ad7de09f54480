import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admitWrite } from '../../src/core/leases/admission.js';
import { neverLeased, parseStamp, toStamp } from '../../src/core/leases/lease-state.js';
import { dueExpiry, transition } from '../../src/core/leases/transitions.js';

const actors = ['you', 'a', 'b', 'c'];
const nobodyThere = { typing: false, browsing: false };
const TTL = 1000;

const actor = fc.constantFrom(...actors);
const terms = fc.record({ ttl: fc.constantFrom(10, TTL), process: fc.constantFrom('1.1.aa.1', '2.1.aa.1') });
const token = fc.constantFrom('aa', 'bb');
const move = fc.oneof(
  fc.tuple(terms, token).map(([given, chosen]) => ({ kind: 'reserve', token: chosen, ...given })),
  fc.record({ kind: fc.constant('activate'), token, keep: fc.option(terms) }),
  { weight: 3, arbitrary: terms.map((given) => ({ kind: 'acquire', ...given })) },
  fc.record({ kind: fc.constant('handoff'), to: actor }),
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom('renew', 'release', 'take') }) },
);
const happening = fc.oneof(
  { weight: 8, arbitrary: fc.record({ actor, move }) },
  fc.record({ elapse: fc.constantFrom(5, 20, 2 * TTL) }),
  fc.record({ dies: fc.constantFrom('1.1.aa.1', '2.1.aa.1') }),
  fc.record({ accident: fc.constantFrom('respawned', 'unreconciled') }),
);

/** A terminal that is driven as the gate drives a real one. */
class Model {
  lease = neverLeased;
  now = 1;
  dead = new Set();

  get circumstances() {
    return { now: this.now, defaultTtl: TTL, processDied: this.dead.has(this.lease.grant?.process) };
  }

  get writers() {
    return actors.filter((name) => admitWrite(this.lease, { actor: name }, nobodyThere) === 'admitted');
  }

  commit({ grant, raisesFence }) {
    this.lease = { ...neverLeased, grant, fence: this.lease.fence + Number(raisesFence) };
  }

  act(name, wanted) {
    const step = transition(this.lease, name, wanted, this.circumstances);
    if (step !== 'unchanged' && !step.refusal) this.commit(step);
    return step;
  }

  undergo({ actor: name, move: wanted, elapse = 0, dies, accident }) {
    this.now += elapse;
    if (dies) this.dead.add(dies);
    if (accident) this.lease = { ...this.lease, [accident]: true };
    if (wanted) this.act(name, wanted);
    for (let lapsed; (lapsed = dueExpiry(this.lease, this.circumstances));) this.commit(lapsed);
  }
}

function afterEveryStep(check) {
  const property = fc.property(fc.array(happening, { maxLength: 60, size: 'max' }), (history) => {
    const model = new Model();
    for (const next of history) {
      const before = model.lease;
      model.undergo(next);
      check(model, before, next);
    }
  });
  fc.assert(property, { numRuns: 300 });
}

test('a leased terminal never has two writers', () => {
  afterEveryStep(({ lease, writers }) => {
    if (lease.grant) expect(writers.filter((name) => name !== lease.grant.holder)).toEqual([]);
    else expect(writers).toEqual(lease.unreconciled ? ['you'] : actors);
  });
});

test('fences only rise, do so with every change of holder, and the old one is then dead', () => {
  afterEveryStep(({ lease }, before) => {
    expect(lease.fence).toBeGreaterThanOrEqual(before.fence);
    if (lease.grant?.holder === before.grant?.holder) return;
    expect(lease.fence).toBeGreaterThan(before.fence);
    for (const name of actors)
      expect(admitWrite(lease, { actor: name, fence: before.fence }, nobodyThere)).not.toBe('admitted');
  });
});

test('the person can leave every state with one take', () => {
  afterEveryStep((model) => {
    const copy = Object.assign(new Model(), model);
    copy.act('you', { kind: 'take' });
    copy.undergo({ elapse: 1000 * TTL });
    expect(copy.writers).toEqual(['you']);
    expect(copy.lease.unreconciled).toBe(false);
  });
});

test('no agent changes what the person holds, and no agent holds for ever', () => {
  afterEveryStep(({ lease, now }, before, { actor: name, accident }) => {
    const personHeld = before.grant?.holder === 'you' && before.grant.state === 'live';
    if (personHeld && name !== 'you' && !accident) expect(lease).toEqual(before);
    if (lease.grant && lease.grant.holder !== 'you') expect(lease.grant.deadline).toBeGreaterThan(now);
  });
});

test('every state survives being stamped on a pane', () => {
  afterEveryStep(({ lease: { fence, grant } }) => {
    if (fence > 0)
      expect(parseStamp({ ...toStamp(fence, grant), panePid: '7' }, 7)).toEqual({
        ...neverLeased,
        fence,
        grant,
      });
  });
});

const held = (state, more) => ({
  ...neverLeased,
  fence: 5,
  grant: { holder: 'a', state, token: null, ...more },
});
const typing = { typing: true, browsing: false };

test.for([
  [neverLeased, { actor: 'a' }, typing, 'person_typing'],
  [neverLeased, { actor: 'you' }, { typing: true, browsing: true }, 'admitted'],
  [{ ...neverLeased, fence: 5 }, { actor: 'a', fence: 5 }, nobodyThere, 'lease_lost'],
  [held('live'), { actor: 'a', fence: 5 }, typing, 'admitted'],
  [held('live'), { actor: 'a' }, { typing: false, browsing: true }, 'person_typing'],
  [held('live'), { actor: 'b', fence: 5 }, nobodyThere, 'lease_held'],
  [held('live'), { actor: 'b', kills: true }, nobodyThere, 'lease_held'],
  [held('live'), { actor: 'you', kills: true }, nobodyThere, 'admitted'],
  [held('handoff'), { actor: 'a' }, nobodyThere, 'lease_held'],
  [held('reserved', { token: 'aa' }), { actor: 'a' }, nobodyThere, 'terminal_starting'],
  [held('reserved', { token: 'aa' }), { actor: 'a', token: 'aa' }, nobodyThere, 'admitted'],
])('admission %#', ([lease, claim, person, verdict]) => {
  expect(admitWrite(lease, claim, person)).toBe(verdict);
});

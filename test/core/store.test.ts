import { expect } from 'vitest';
import { appendEvent, readEvents } from '../../src/core/store/journal.js';
import { isWalSafe } from '../../src/core/store/sqlite.js';
import { Store } from '../../src/core/store/store.js';
import { test } from '../support/world.js';

const event = (more) => ({
  actor: 'a',
  action: 'send',
  terminal: 'api:x',
  outcome: 'ok',
  fence: null,
  ...more,
});

test.for([
  ['3.51.2', false],
  ['3.51.3', true],
  ['3.100.0', true],
  ['', false],
])('SQLite %j may use a shared log: %j', ([version, safe]) => {
  expect(isWalSafe(version)).toBe(safe);
});

test('the journal keeps the newest 100,000 events, each server its own, and a reported event once', ({
  world,
}) => {
  const [store, other] = [new Store(world.state, 'one'), new Store(world.state, 'two')];
  appendEvent(store, event({ detail: 'oldest' }));
  appendEvent(store, event({ detail: 'kept' }));
  store.run("UPDATE sqlite_sequence SET seq = 100000 WHERE name = 'events'");
  appendEvent(store, event({ detail: 'once', origin: 'x' }));
  appendEvent(store, event({ detail: 'twice', origin: 'x' }));
  expect(readEvents(store, { workspace: 'api' }).map(({ detail }) => detail)).toEqual(['kept', 'once']);
  expect(readEvents(store, { workspace: 'ap' })).toEqual([]);
  expect(readEvents(other, {})).toEqual([]);
});

test('a store from a newer release, or a damaged one, is explained and left alone', ({ world }) => {
  const store = new Store(world.state, 'one');
  store.run('PRAGMA user_version = 999');
  store.close();
  expect(() => readEvents(store, {})).toThrow('comes from a newer leasemux');

  const damaged = world.write('damaged/leasemux.db', 'not a database, but long enough to have a header');
  expect(() => readEvents(new Store(world.path('damaged'), 'one'), {})).toThrow(
    expect.objectContaining({ hint: expect.stringContaining('Move') }),
  );
  expect(world.readFile(damaged)).toContain('not a database');
});

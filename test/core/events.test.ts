import { expect, vi } from 'vitest';
import { isNewChange, recordSighting } from '../../src/core/events/record.js';
import { limits } from '../../src/core/limits.js';
import { addEvent, eventsAfter } from '../../src/core/store/event-log.js';
import { Store } from '../../src/core/store/store.js';
import { desktopNotification } from '../../src/core/system/desktop-notification.js';
import { test } from '../support/world.js';

const idle = { address: 'api:bot', pid: 7, status: 'idle', agent: 'claude', exitCode: null };

function storeOf(world) {
  const store = new Store(world.state, world.socket);
  world.cleanups.push(() => store.close());
  return store;
}

test.for([
  ['the same status', {}, {}, 20, false],
  ['another status', {}, { status: 'working' }, 20, true],
  ['an agent that has quit to the shell', {}, { agent: null }, 20, true],
  ['a sighting older than the record', {}, { status: 'working' }, 5, false],
  ['a status after the exit', { status: 'exited' }, {}, 20, false],
  ['a second start', {}, { status: 'starting' }, 20, false],
  ['a respawned pane', { status: 'exited' }, { pid: 8 }, 20, true],
  ['a closed terminal', { openOn: null }, { pid: 8 }, 20, false],
])('a new change: %s', ([, last, seen, asOf, expected]) => {
  const note = { value: { ...idle, count: 1, openOn: 'server', ...last }, writtenAt: 10 };
  expect(isNewChange(note, { ...idle, ...seen }, asOf)).toBe(expected);
});

test('a crash between the event and its note does not repeat the event', ({ world }) => {
  const store = storeOf(world);
  const record = () => recordSighting({ store }, 'id', idle, { asOf: Date.now() });
  vi.spyOn(store, 'run').mockImplementationOnce(() => {
    throw new Error('crash');
  });
  record();
  expect(eventsAfter(store, 0)).toHaveLength(1);
  record();
  expect(eventsAfter(store, 0)).toHaveLength(1);
});

test('the history is bounded, and says what a reader has missed', async ({ world }) => {
  const store = storeOf(world);
  for (let index = 0; index < limits.terminalEvents + 5; index++)
    addEvent(store, { terminalId: 'id', type: 'status', terminal: 'api:bot', status: 'idle' });
  const user = await world.authority();
  const { events, dropped, warnings } = await user.call('events', { after: 2 });
  expect([events.length, events[0].id, dropped]).toEqual([limits.terminalEvents, 6, 3]);
  expect(warnings).toEqual([expect.stringContaining('Missed 3 events')]);
  expect(await user.call('events', { after: 5 })).toMatchObject({ dropped: 0, warnings: [] });
});

const text = '-u "a" <b>&\\n $(x)';

test.for([
  ['notify-send', { args: ['--app-name=leasemux', '--', 'leasemux', '-u "a" &lt;b&gt;&amp;\\\\n $(x)'] }],
  ['osascript', { args: [...Array(6).fill(expect.not.stringContaining('$(x)')), '--', text] }],
  ['terminal-notifier', { args: ['-title', 'leasemux'], input: text }],
])('%s gets the text as data', ([name, expected], { world }) => {
  const env = { PATH: `${world.root}/bin` };
  expect(desktopNotification(text, env)).toBeNull();
  const program = world.program(name, '');
  expect(desktopNotification(text, env)).toEqual({ program, ...expected });
});

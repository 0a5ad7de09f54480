import { expect } from 'vitest';
import { failureOf, test } from '../support/world.js';

async function watchedSink(world) {
  await world.open();
  const sink = await world.sink('api:sink');
  return { sink, person: await world.attach(sink.paneId), lead: world.as('lead') };
}

test('prefix G takes a pane from an agent and gives it back, with no lmx running', async ({ world }) => {
  const { sink, person, lead } = await watchedSink(world);
  const { fence } = (await lead('lease', 'acquire', 'api:sink')).lease;
  await person.sees('lead holds this terminal: prefix G takes it');
  person.press('dropped', 'prefix', 'G', 'mine');
  await sink.gets('mine');
  await person.sees('you hold this terminal');
  expect(await world.lease('api:sink')).toMatchObject({
    holder: 'you',
    kind: 'person',
    expiresAt: null,
    displaced: 'lead',
  });
  expect((await failureOf(lead('send', 'api:sink', 'late', '--fence', String(fence)))).code).toBe(
    'lease_lost',
  );

  person.press('prefix', 'G', 'dropped');
  await person.sees('lead holds this terminal');
  await lead('send', 'api:sink', 'again');
  await sink.gets('mineagain\r');
  expect((await world.events('api:sink', '--actor', 'you')).slice(1)).toMatchObject([
    { action: 'take', fence: fence + 1 },
    { action: 'release', fence: fence + 2 },
  ]);

  await lead('lease', 'release', 'api:sink');
  person.press('prefix', 'G');
  await person.sees('this terminal is free');
  expect(await world.lease('api:sink')).toBeNull();
});

test('a lease that the key gave back still expires by itself', async ({ world }) => {
  const { sink, person, lead } = await watchedSink(world);
  const { lease } = await lead('lease', 'acquire', 'api:sink', '--ttl', '3s');
  person.press('prefix', 'G', 'prefix', 'G');
  await expect.poll(() => world.ask(sink.paneId, '#{@lmx_fence} #{@lmx_holder}')).toBe(`${lease.fence + 3} `);
  person.press('free');
  await sink.gets('free');
  expect((await world.events('api:sink')).slice(-3).map(({ action }) => action)).toEqual([
    'take',
    'release',
    'expire',
  ]);
});

test.for(['key', 'command'])(
  'the %s gives a pane back only to a holder that lives',
  async (way, { world }) => {
    const { sink, person, lead } = await watchedSink(world);
    const agent = world.start(['sleep', '600']);
    await lead('lease', 'acquire', 'api:sink', '--pid', String(agent.child.pid));
    const holder = () => world.ask(sink.paneId, '#{@lmx_holder}');
    const giveBack = () =>
      way === 'key' ? person.press('prefix', 'G') : world.lmx('lease', 'release', 'api:sink');

    await world.lmx('lease', 'take', 'api:sink');
    await giveBack();
    await expect.poll(holder).toBe('lead');

    await world.lmx('lease', 'take', 'api:sink');
    agent.child.kill('SIGKILL');
    await agent;
    await giveBack();
    await expect.poll(holder).toBe('');
  },
);

test('a key that is taken is left alone, and then no pane is locked', async ({ world }) => {
  const { sink, person, lead } = await watchedSink(world);
  await world.tmux('bind', 'G', 'display', 'mine');
  await lead('lease', 'acquire', 'api:sink');
  await lead('send', 'api:sink', 'a');
  await person.sees('lmx lease take takes it');
  expect(await world.tmux('list-keys', '-T', 'prefix')).toMatch(/ G .*mine/);
  expect(await world.ask(sink.paneId, '#{pane_input_off}')).toBe('0');

  await world.lmx('config', 'set', 'takeover_key', 'T');
  await lead('send', 'api:sink', 'b');
  await person.sees('prefix T takes it');
  expect(await world.ask(sink.paneId, '#{pane_input_off}')).toBe('1');

  await world.lmx('config', 'set', 'takeover_key', 'none');
  await lead('send', 'api:sink', 'c');
  expect(await world.ask(sink.paneId, '#{pane_input_off}')).toBe('0');
  expect(await world.tmux('list-keys', '-T', 'prefix')).not.toContain('@lmx');
});

test.for([
  [[]],
  [['pane-border-status off']],
  [['pane-border-status bottom', 'pane-border-format #{pane_title};']],
])("a window's own options %j are back after its last lease", async ([settings], { world }) => {
  await world.open();
  await world.tmux('split-window', '-d', '-t', '%0', ';', 'split-window', '-d', '-t', '%0');
  for (const setting of settings)
    await world.tmux('set', '-w', '-t', '%0', ...setting.replace(';', '\\;').split(' '));
  const options = () => world.tmux('show', '-w', '-t', '%0');
  const before = await options();
  const lead = world.as('lead');

  await lead('lease', 'acquire', '%0');
  await lead('lease', 'acquire', '%1');
  await lead('lease', 'release', '%0');
  expect(await world.ask('%0', '#{pane-border-status}')).not.toBe('off');
  await lead('lease', 'release', '%1');
  expect(await options()).toBe(before);

  await lead('lease', 'acquire', '%2');
  await world.tmux('kill-pane', '-t', '%2');
  await expect.poll(options).toBe(before);
});

test('an agent does not type where the person is typing', async ({ world }) => {
  const { sink, person, lead } = await watchedSink(world);
  const typist = setInterval(() => person.press('.'), 100);
  world.cleanups.push(() => clearInterval(typist));
  await expect.poll(sink.received).toContain('.');
  expect(await failureOf(lead('send', 'api:sink', 'x'))).toMatchObject({
    code: 'person_typing',
    status: 4,
    retryable: true,
  });
  expect((await lead('send', 'api:shell', 'true')).outcome).toBe('submitted');

  clearInterval(typist);
  await expect.poll(() => lead('send', 'api:sink', 'later')).toEqual({ outcome: 'submitted' });
  await expect.poll(sink.received).toMatch(/^\.+later\r$/);
});

test('an agent never throws the person out of copy mode', async ({ world }) => {
  const { sink, person, lead } = await watchedSink(world);
  await lead('lease', 'acquire', 'api:sink');
  const inMode = () => world.ask(sink.paneId, '#{pane_in_mode}');
  person.press('prefix', '[');
  await expect.poll(inMode).toBe('1');
  expect((await failureOf(lead('send', 'api:sink', 'no'))).code).toBe('person_typing');
  expect(await inMode()).toBe('1');

  person.press('q');
  await lead('send', 'api:sink', 'yes');
  await sink.gets('yes\r');
});

test('input that the user switched off stays off, and a write says so', async ({ world }) => {
  await world.open();
  await world.tmux('select-pane', '-d', '-t', '%0');
  const lead = world.as('lead');
  await lead('lease', 'acquire', 'api');
  expect((await failureOf(lead('send', 'api', 'x'))).code).toBe('not_allowed');
  await lead('lease', 'release', 'api');
  expect(await world.ask('%0', '#{pane_input_off}')).toBe('1');
});

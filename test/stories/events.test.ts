import { readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { sendSignal } from '../../src/core/system/terminate.js';
import { watchersOf } from '../support/watchers.js';
import { codeOf, isAlive, project, test, testOnLinux } from '../support/world.js';

const linesOf = (text) => text.split('\n').filter(Boolean);
const summary = ({ type, status, action, exitCode }) =>
  action ?? (type === 'exit' ? `exit ${exitCode}` : status);

/** The fake agent in api:bot, and the user's authority. */
async function withAgent(world, options) {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  world.write('.config/leasemux/config.json', JSON.stringify({ notify_command: 'cat >>notified' }));
  const user = await world.authority(options);
  await user.call('open', { dir: world.dir('api') });
  await user.call('launch', { target: 'api:bot', program: [process.execPath, world.path('lib/claude')] });
  await user.call('wait', { target: 'api:bot', status: ['idle'] });

  return user;
}

test('every follower gets each change once, and can resume', async ({ world }) => {
  const user = await withAgent(world);
  const { lastId } = await user.call('events', {});
  const followers = [1, 2].map(() => world.cli(['events', '--follow', '--json', '--after', `${lastId}`]));
  const others = await Promise.all([1, 2, 3].map(() => world.authority()));
  const target = 'api:bot';

  await user.call('send', { target, text: 'HOLD' });
  world.write('release');
  await Promise.all(others.map((other) => other.call('wait', { target, status: ['done'] })));
  await user.call('read', { target });
  const lead = await world.authority({ actor: 'lead' });
  await lead.call('lease.acquire', { target, ttl: '1s' });
  await expect.poll(() => world.ask('api:bot', '#{@lmx_holder}')).toBe('');
  await user.call('signal', { target, signal: 'TERM' });
  await user.call('wait', { target, status: ['exited'] });
  await user.call('kill', { target });

  const { events } = await user.call('events', { after: lastId });
  const ofBot = events.filter(({ terminal }) => terminal === target);
  expect(ofBot.map(summary)).toEqual(['working', 'done', 'idle', 'acquire', 'expire', 'exit 143']);
  expect(events.map(({ id }) => id)).toEqual(events.map((_, index) => lastId + index + 1));
  for (const { output } of followers)
    await expect.poll(() => linesOf(output.stdout).map((line) => JSON.parse(line))).toEqual(events);

  await user.call('kill', { target: 'api' });
  await expect
    .poll(async () => (await user.call('events', { after: events.at(-1).id })).events.at(-1))
    .toMatchObject({ terminal: 'api:shell', type: 'exit', exitCode: null });
  expect(await codeOf(user.call('events', { after: 9999 }))).toBe('not_found');
});

test('the watcher notifies with no TUI, and is replaced when killed', async ({ world }) => {
  world.program('terminal-notifier', 'cat >>desktop; echo >>desktop');
  const user = await withAgent(world);
  const notified = () => linesOf(world.readFile('notified')).map((line) => JSON.parse(line).kind);
  await user.call('send', { target: 'api:bot', text: 'DIALOG' });
  await expect.poll(notified).toEqual(['blocked']);
  await expect.poll(() => world.readFile('desktop')).toContain('api:bot: ');
  expect(await user.call('watch', {})).toMatchObject({ notifications: [{ kind: 'blocked' }], bell: true });

  await user.call('send', { target: 'api:bot', keys: 'Enter' });
  await user.call('send', { target: 'api:bot', text: 'HOLD' });
  const [first] = watchersOf(world);
  process.kill(first, 'SIGKILL');
  // Until it has been reaped, macOS takes it to be running.
  await expect.poll(() => sendSignal(first, 0)).toBe(false);
  const before = notified();
  world.write('release');
  await user.call('config.ls', {});
  await expect.poll(notified).toEqual([...before, 'done']);
});

testOnLinux("the watcher keeps nothing of its caller's", async ({ world }) => {
  await withAgent(world, { cwd: world.dir('api'), env: { ...world.env, API_TOKEN: 'made-up' } });
  const [pid] = watchersOf(world);
  expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(/API_TOKEN|LEASEMUX_/);
  expect(['cwd', 'fd/1', 'fd/2'].map((link) => readlinkSync(`/proc/${pid}/${link}`))).toEqual([
    '/',
    '/dev/null',
    '/dev/null',
  ]);
});

const endings = {
  'its last agent closes': (_, user) => user.call('kill', { target: 'api:bot' }),
  'it is turned off': (_, user) => user.call('config.set', { name: 'watcher', value: 'false' }),
  'setup is removed': async (world, user) => {
    await expect.poll(() => world.ask('api:bot', '#{@lmx_save_pending}')).toBe('');
    await user.call('setup', { remove: true });
  },
  'tmux ends': (world) => world.tmux('kill-server'),
  'the state is deleted': (world) => vi.waitFor(() => rmSync(world.state, { recursive: true })),
};

test.concurrent.for(Object.keys(endings))('the watcher exits when %s', async (ending, { world, expect }) => {
  const user = await withAgent(world);
  const [pid] = watchersOf(world);
  await user.call('send', { target: 'api:bot', text: 'DIALOG' });
  // It has made a round by the time that it notifies.
  await expect.poll(() => world.readFile('notified')).toContain('blocked');
  expect(isAlive(pid)).toBe(true);
  await endings[ending](world, user);
  await expect.poll(() => isAlive(pid)).toBe(false);
  if (ending === 'it is turned off') await user.call('ls', {});
  expect(watchersOf(world)).toEqual([]);
});

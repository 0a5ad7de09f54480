// While nothing happens, the TUI waits for a change instead of polling. No kind of change may be missed.
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { test } from '../support/world.js';

/** A wait that outlasts one sample of tmux has seen no change. */
const SAMPLE_MS = 1500;

test('each kind of change ends the wait', async ({ world }) => {
  await world.git('api', 'init', '-b', 'main');
  await world.open();
  await world.lmx('launch', 'api:job', '--', 'sh', '-c', 'until [ -e ~/end ]; do sleep 0.2; done');
  const { call } = await world.authority();
  const input = { roots: [world.path('api')] };
  const changes = {
    output: () => world.tmux('send-keys', '-t', '%0', '#'),
    exit: () => world.write('end'),
    window: () => world.tmux('new-window', '-d', '-t', 'api:', 'exec cat'),
    session: () => world.tmux('rename-session', '-t', 'api', 'shop'),
    branch: () => world.git('api', 'switch', '-c', 'other'),
    journal: () => world.lmx('lease', 'take', '%0'),
    client: () => world.attach('%0'),
  };

  for (const [name, change] of Object.entries(changes)) {
    // Earlier changes, and the saves that follow them, each end one wait.
    let waiting;
    do waiting = call('waitForChange', input);
    while (await Promise.race([waiting, pause(SAMPLE_MS + 200)]));
    let result;
    void waiting.then((value) => (result = value));
    await change();
    await expect.poll(() => result, { message: name }).toEqual({ sampled: true });
  }
});

test('a resting TUI shows output, and the end of tmux', async ({ world }) => {
  await world.open();
  const tui = await world.openTui();
  const isSampler = (line) => line.includes(world.socket) && line.includes('end of sample');
  const isResting = async () =>
    (await world.start(['ps', '-ww', '-A', '-o', 'args='])).stdout.split('\n').some(isSampler);
  await expect.poll(isResting, { interval: 500 }).toBe(true);
  await world.tmux('send-keys', '-t', '%0', 'echo $((6 * 7)); sleep 600', 'Enter');
  await tui.sees(/│ 42 /);
  await tui.sees(/shell +running +sleep 600/);
  await world.tmux('kill-session', '-t', 'api');
  await tui.stopsSeeing('running');
  await expect.poll(() => world.tmux('display', '-p', '#{pid}').catch(() => 'ended')).toBe('ended');
});

import { expect } from 'vitest';
import { project } from './world.js';

// The hook blocks tmux's queue for its client, which would open a gap inside an unprotected write.
export const blockingHooks = ['after-paste-buffer', 'after-send-keys', 'after-copy-mode']
  .map((hook) => `set-hook -g ${hook} 'run-shell "sleep 0.05"'\n`)
  .join('');

/** Six writers, two takers and a user at the keyboard race for one pane. No write may be stale or torn. */
export async function race(world, config, writes) {
  world.write('.tmux.conf', config);
  await world.open();
  // A program that reads lines gets the text and its Enter in one write.
  const sink = await world.sink('api:sink', { byLine: true });
  const hooks = await world.tmux('show-hooks', '-g', 'after-paste-buffer');
  const person = await world.attach(sink.paneId);
  const typist = setInterval(() => person.press('k'), 10);
  world.cleanups.push(() => clearInterval(typist));

  const names = [1, 2, 3, 4, 5, 6].map((number) => `writer${number}`).concat('taker1', 'taker2');
  const racers = names.map((name) =>
    world.start([process.execPath, `${project}/test/support/racer.js`, name, 'api:sink', world.path('stop')]),
  );
  await expect
    .poll(() => sink.received().split('<writer').length, { timeout: 220_000, interval: 500 })
    .toBeGreaterThan(writes);
  // A short race may end before any taker has cut a writer off.
  const refusals = async () =>
    (await world.events()).filter(({ action, outcome }) => action === 'send' && outcome.startsWith('lease_'));
  await expect.poll(refusals, { timeout: 60_000, interval: 500 }).not.toEqual([]);
  world.write('stop');
  const reports = (await Promise.all(racers)).map(({ stdout }) => JSON.parse(stdout));
  clearInterval(typist);
  await world.lmx('lease', 'take', 'api:sink');
  await world.lmx('send', 'api:sink', 'END');
  await expect.poll(sink.received).toContain('END');

  const bytes = sink.received();
  const record = /(<\w+ (\d+) \d+ ={40}>)\r/g;
  const arrivals = [...bytes.matchAll(record)].map(({ 0: whole, 1: text, 2: fence, index }) => ({
    text,
    fence: Number(fence),
    start: index,
    end: index + whole.length,
  }));
  expect(reports.flatMap(({ unexpected }) => unexpected)).toEqual([]);
  expect(bytes.replace(record, '')).toMatch(/^k+END\rk*$/);
  expect(arrivals.map(({ text }) => text).sort()).toEqual(
    reports.flatMap(({ delivered }) => delivered).sort(),
  );

  const fences = arrivals.map(({ fence }) => fence);
  expect(fences).toEqual(fences.toSorted((a, b) => a - b));
  // Between two writes under one fence the agent held the pane throughout, so no key may be there.
  const leaks = arrivals.filter((next, index) => {
    const previous = arrivals[index - 1];
    return next.text.includes('writer') && previous?.fence === next.fence && previous.end !== next.start;
  });
  expect(leaks).toEqual([]);

  expect(reports.flatMap(({ refused }) => refused).length).toBeGreaterThan(0);
  expect(await world.tmux('show-hooks', '-g', 'after-paste-buffer')).toBe(hooks);
  expect(await world.tmux('list-buffers')).toBe('');
}

import { expect } from 'vitest';
import { test } from '../support/world.js';

test('a person opens, sends, attaches, comes back, sees a lease and kills', async ({ world }) => {
  world.dir('code/api');
  await world.tmux('new-session', '-d', '-s', 'scratch');
  const tui = await world.openTui();
  await tui.sees(/scratch +unmanaged/);

  tui.press('o', '~/code/a', 'Tab');
  await tui.sees('Open: ~/code/api/');
  tui.press('Enter');
  await tui.sees('❯ ▾ api');

  tui.press('j', 's', 'echo $((6 * 7))', 'Enter');
  await tui.sees(/│ 42 /);

  tui.press('Enter');
  await tui.sees('[api]');
  tui.press('echo typed-$((1 + 1))', 'Enter');
  await tui.sees('typed-2');
  tui.press('prefix', 'd');
  await tui.sees(/❯ +○ shell/);

  await world.as('reviewer')('lease', 'acquire', 'api:shell');
  await tui.sees(/shell +idle +held by reviewer/);

  tui.press('d');
  await tui.sees('Kill api:shell (running bash, held by reviewer)?');
  tui.press('y');
  await tui.sees('api:shell: closed');
  expect(await world.sessions()).toEqual(['scratch']);

  tui.press('q');
  expect(await tui.exited()).toBe(0);
});

test('preferences are written and read back', async ({ world }) => {
  await world.lmx('config', 'set', 'lease_ttl', '90s');
  expect(await world.lmx('config', 'get', 'lease_ttl')).toEqual({ name: 'lease_ttl', value: '90s' });
});

import { expect } from 'vitest';
import { failureOf, lmxArgv, test } from '../support/world.js';

const declaring = (word) => `terminals:\n  job:\n    command: echo ${word} >>~/ran; cat\n`;

test('a project file is used only once trusted, by content and across worktrees', async ({ world }) => {
  world.write('api/.leasemux.yaml', declaring('first'));
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'start'], ['worktree', 'add', '../tree']])
    await world.git('api', ...args);
  expect(await failureOf(world.lmx('open', 'api'))).toMatchObject({ code: 'config_untrusted', status: 4 });
  expect((await failureOf(world.as('lead')('trust', 'api'))).code).toBe('not_allowed');
  expect(await world.sessions()).toEqual([]);

  await world.lmx('trust', 'api');
  await world.lmx('open', 'tree');
  world.write('tree/.leasemux.yaml', declaring('second'));
  expect((await failureOf(world.lmx('launch', 'tree:job'))).code).toBe('config_untrusted');
  await world.as('lead')('launch', 'tree:job');
  await expect.poll(() => world.readFile('ran')).toBe('first\n');

  world.write('impostor/.leasemux.yaml', declaring('first'));
  world.write('impostor/.git', world.readFile('tree/.git'));
  expect((await failureOf(world.lmx('open', 'impostor'))).code).toBe('config_untrusted');
});

test.for([
  ['y', 'first\n'],
  ['n', ''],
])('the prompt shows the commands, and %s goes on', async ([answer, ran], { world }) => {
  world.write('api/.leasemux.yml', declaring('first'));
  await world.lmx('open', 'api', '--plain');
  const user = world.inTerminal([...lmxArgv, 'launch', 'api:job']);
  await user.sees('terminal job: echo first >>~/ran; cat');
  user.press(answer, 'Enter');
  await user.sees('api:job: launched');
  expect(world.readFile('ran')).toBe(ran);
});

test('the TUI asks too', async ({ world }) => {
  world.write('api/.leasemux.yaml', declaring('first'));
  const tui = await world.openTui({ cwd: world.path('api') });
  await tui.sees('No workspaces');
  tui.press('Enter');
  await tui.sees('terminal job: echo first');
  tui.press('y');
  await tui.sees('❯ ▾ api');
  expect((await world.lmx('launch', 'api:job')).terminal.status).toBe('running');
});

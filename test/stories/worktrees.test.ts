import { existsSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { failureOf, test } from '../support/world.js';

async function repository(world) {
  world.write(
    'api/.leasemux.yaml',
    'worktree:\n  copy: [.env, missing]\n  setup: ["echo set-up >>~/ran; cat .env"]\n',
  );
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '-m', 'start'],
  ])
    await world.git('api', ...args);
  world.write('api/.env', 'PORT=1\n');
  await world.lmx('trust', 'api');
  return (...args) => world.lmx('worktree', ...args, { cwd: world.path('api') });
}

test('a worktree is made once, with its copies and a set-up that can be seen', async ({ world }) => {
  const worktree = await repository(world);
  expect(await worktree('add', 'fix/login')).toMatchObject({
    outcome: 'created',
    workspace: { name: 'api-fix-login', git: { branch: 'fix/login', repository: world.path('api') } },
    warnings: [expect.stringContaining('missing')],
  });
  await world.screenShowing('api-fix-login:setup', /^PORT=1$/m);
  expect((await worktree('add', 'fix/login')).outcome).toBe('reopened');
  expect(world.readFile('ran')).toBe('set-up\n');
  for (const branch of ['a b', '../x'])
    expect((await failureOf(worktree('add', branch))).code).toBe('bad_input');
});

test('rm refuses work, an agent and the main checkout, and keeps the branch', async ({ world }) => {
  const worktree = await repository(world);
  await worktree('add', 'topic');
  const refusal = async (branch = 'topic') => (await failureOf(worktree('rm', branch, '--yes'))).message;
  expect(await refusal('main')).toContain('main checkout');
  await world.git('api', 'config', 'status.showUntrackedFiles', 'no');
  for (const [file, content] of [
    ['notes', 'x'],
    ['.env', 'PORT=2\n'],
  ]) {
    world.write(`api-topic/${file}`, content);
    expect(await refusal()).toContain(file);
    rmSync(world.path(`api-topic/${file}`));
  }
  world.write('api/.git/info/exclude', '.env\nnested\n');
  world.write('api-topic/.env', 'PORT=3\n');
  expect(await refusal()).toContain('.env');
  world.write('api-topic/.env', 'PORT=1\n');
  await world.git('api-topic', 'worktree', 'add', 'nested');
  expect(await refusal()).toContain('another worktree');
  await world.git('api-topic', 'worktree', 'remove', 'nested');
  await world.lmx('launch', 'api-topic:agent', '--', 'bash', '-c', 'exec -a codex cat');
  expect(await refusal()).toContain('codex is running');

  await world.lmx('kill', 'api-topic:agent', '--yes');
  expect(await worktree('rm', 'topic', '--yes')).toEqual({ outcome: 'closed' });
  expect(await worktree('rm', 'topic', '--yes')).toEqual({ outcome: 'not_found' });
  expect([existsSync(world.path('api-topic')), await world.sessions()]).toEqual([false, []]);
  expect(await world.git('api', 'branch', '--list', 'topic')).toBe('topic');
});

test('w makes one in the TUI, which shows it under its repository with its branch and changes', async ({
  world,
}) => {
  await repository(world);
  await world.open('api');
  await world.open('api-between');
  const tui = await world.openTui({ columns: 160 });
  tui.press('w');
  await tui.sees('New worktree of api');
  tui.press('topic', 'Enter');
  await tui.sees(/▾ api {2}main +±1[^]*❯ +▾ topic[^]*▾ api-between/);
  expect(tui.screen()).not.toContain('trap');
});

test('a prompt without an agent is refused before anything is made', async ({ world }) => {
  const worktree = await repository(world);
  expect(await failureOf(worktree('add', 'topic', '--prompt', 'Fix the cart'))).toMatchObject({
    code: 'bad_input',
    message: '--prompt requires an agent.',
  });
  expect(existsSync(world.path('api-topic'))).toBe(false);
});

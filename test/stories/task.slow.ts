import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { promptsHeard, repositoryWithAgents } from '../support/tasks.js';
import { test } from '../support/world.js';

const CHECK = 'check: grep returnTo login.txt || { echo the query is lost; exit 3; }\n';

test('one task for two agents: one fails the check and is discarded, and the other lands', async ({
  world,
}) => {
  await repositoryWithAgents(world, CHECK);
  const tui = await world.openTui();
  tui.press('w');
  await tui.sees(/Agent +\[claude\][^]*Base +main[^]*Unattended/);
  tui.paste('Fix login');
  tui.press('Tab', 'Tab', 't');
  await tui.sees('Creates fix-login-claude, fix-login-twin from main.');
  tui.press('Enter');
  await tui.sees(/❯ +\S claude[^]*\S twin/);

  // The fake agents edit nothing themselves.
  world.write('api-fix-login-claude/login.txt', 'redirect: returnTo\n');
  world.write('api-fix-login-twin/login.txt', 'redirect: /home\n');
  world.write('api-fix-login-twin/notes.txt', 'An idea\n');
  tui.press('5');
  await tui.sees(/❯ fix-login-claude .*\+1 −1 .*! conflicts.*\n.*fix-login-twin .*\+2 −1 .*! conflicts/);
  tui.press('C');
  await tui.sees(/fix-login-claude .*✓ checked/);
  tui.press('j', 'C');
  await tui.sees(/fix-login-twin .*✗ check failed[^]*failed its check with status 3/);

  tui.press('3', 'G');
  await tui.sees(/❯ ✗ api-fix-login-twin:check[^]*the query is lost[^]*f ask to fix/);
  tui.press('f');
  await expect.poll(() => promptsHeard(world)).toEqual([expect.stringContaining('the query is lost')]);
  await tui.stopsSeeing('✗ api-fix-login-twin:check');

  tui.press('5', 'D');
  await tui.sees(/❯ +1 − redirect: \//);
  tui.press('j', 'c');
  await tui.sees('Comment on login.txt:1');
  tui.paste('Use returnTo.');
  tui.press('Enter');
  await tui.sees('S send 1');
  tui.press('S');
  await expect.poll(() => promptsHeard(world)[1]).toContain('login.txt:1\n> redirect: /home\nUse returnTo.');
  await tui.sees('r since review');

  tui.press('Esc', 'k', 'L');
  await tui.sees(/Land fix-login-claude[^]*Skip the check, which has passed[^]*Land it\? y\/N/);
  tui.press('y');
  await tui.sees('Landed fix-login-claude on main');
  expect(await world.git('api', 'show', 'main:login.txt')).toBe('redirect: returnTo');
  await tui.sees(/❯ fix-login-twin[^]*! with main: login.txt/);

  tui.press('X');
  await tui.sees(/2 uncommitted changes[^]*Discard fix-login-twin\?/);
  tui.press('y');
  await tui.sees(/❯ fix-login-twin +discarded/);
  expect([await world.git('api', 'branch'), await world.sessions()]).toEqual(['* main', ['api']]);
  expect(existsSync(world.path('api-fix-login-twin'))).toBe(false);

  tui.press('U');
  await tui.sees('Bring back fix-login-twin');
  tui.press('y');
  await tui.sees(/fix-login-twin .*\+2 −1[^]*Brought back fix-login-twin/);
  expect(world.readFile('api-fix-login-twin/notes.txt')).toBe('An idea\n');
});

test('a TUI that runs in the worktree finishes the landing that closes it', async ({ world }) => {
  await repositoryWithAgents(world, CHECK);
  await world.lmx('worktree', 'add', 'fix', { cwd: world.path('api') });
  world.write('api-fix/login.txt', 'redirect: returnTo\n');
  await world.lmx('launch', 'api-fix:tui', '--', 'lmx');
  for (const [screen, key] of [
    [/fix +\+1 −1/, 'End'],
    [/L land/, 'L'],
    [/Land it\?/, 'y'],
  ]) {
    await world.screenShowing('api-fix:tui', screen);
    await world.tmux('send-keys', '-t', 'api-fix:tui', key);
  }
  await expect.poll(async () => (await world.events()).at(-1)).toMatchObject({ outcome: 'landed' });
  expect([await world.git('api', 'branch'), existsSync(world.path('api-fix'))]).toEqual(['* main', false]);
});

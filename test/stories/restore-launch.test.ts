// Launching a terminal whose name is occupied by a restore's fallback shell.
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { codeOf, isAlive, test, testWith } from '../support/world.js';

/** Restores `api:dev` as a shell, with its command typed. */
async function restored(world) {
  world.program('serve', 'echo >>~/starts; exec cat');
  await world.open();
  const launch = () => world.lmx('launch', 'api:dev', '--', 'serve');
  await launch();
  await world.killServer();
  await world.lmx('restore');
  await world.screenShowing('api:dev', /serve/);
  const { paneId } = await world.terminal('api:dev');
  const pid = await world.ask(paneId, '#{pane_pid}');
  const hasStarted = (times) => expect.poll(() => world.readFile('starts').length).toBe(times);
  return {
    launch,
    paneId,
    pid,
    hasStarted,
    type: (...keys) => world.tmux('send-keys', '-t', paneId, ...keys),
  };
}

for (const shell of ['bash', 'zsh', 'fish']) {
  testWith(shell)(`the program takes the pane of an unused ${shell}`, async ({ world }) => {
    world.env.SHELL = findProgram(shell, world.env);
    world.write('.zshrc');
    const { launch, paneId, hasStarted } = await restored(world);
    expect(await launch()).toMatchObject({ outcome: 'launched', terminal: { paneId } });
    expect((await launch()).outcome).toBe('already_running');
    await hasStarted(2);
  });
}

test('a shell with a draft is kept under another name', async ({ world }) => {
  const { launch, pid, hasStarted, type } = await restored(world);
  await type(' --draft');
  await world.screenShowing('api:dev', /--draft/);
  expect(await launch()).toMatchObject({
    outcome: 'launched',
    warnings: [expect.stringMatching(/api:dev-shell/)],
  });
  await hasStarted(2);
  await world.screenShowing('api:dev-shell', /serve --draft/);
  expect(isAlive(pid)).toBe(true);
});

test('nothing that runs in the shell is ended or started twice', async ({ world }) => {
  const { launch, pid, hasStarted, type } = await restored(world);
  await type('Enter');
  await hasStarted(2);
  expect((await launch()).outcome).toBe('already_running');

  await type('C-c');
  await world.lmx('run', 'api:dev', 'true');
  await type('sleep 500', 'Enter');
  await expect.poll(async () => (await world.terminal('api:dev')).command).toBe('sleep');
  expect(await codeOf(launch())).toBe('terminal_busy');

  await type('C-z');
  await world.screenShowing('api:dev', /Stopped/);
  expect((await launch()).outcome).toBe('launched');
  await hasStarted(3);
  expect(isAlive(pid)).toBe(true);
});

test('restart starts the program too', async ({ world }) => {
  const { hasStarted } = await restored(world);
  expect((await world.lmx('restart', 'api:dev')).outcome).toBe('launched');
  await hasStarted(2);
});

testWith('bwrap')('a program that takes a restored sandbox stays in one', async ({ world }) => {
  await world.open();
  await world.lmx('launch', 'api:dev', '--profile', 'read-only', '--', 'cat');
  await world.killServer();
  await world.lmx('restore');
  expect(await world.lmx('launch', 'api:dev', '--', 'cat')).toMatchObject({
    outcome: 'launched',
    terminal: { sandboxed: true, profiles: ['read-only'] },
  });
});

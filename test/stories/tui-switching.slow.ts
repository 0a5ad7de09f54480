import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { lmxArgv, test } from '../support/world.js';

test('the popup lists what needs you, starts on the previous workspace, and opens a directory', async ({
  world,
}) => {
  const { terminals } = await world.open('api');
  for (const name of ['docs', 'web']) await world.open(name);
  await world.lmx('launch', 'docs:build', '--', 'sh', '-c', 'read line; exit 3');
  await world.lmx('send', 'docs:build', 'go');
  await world.tmux(
    'bind',
    'P',
    'display-popup',
    '-E',
    '-w',
    '90%',
    '-h',
    '90%',
    `lmx --popup; echo $? >>${world.path('statuses')}`,
  );
  const person = await world.attach(terminals[0].paneId);
  await world.tmux('switch-client', '-t', 'web');
  await person.sees('[web]');

  person.press('prefix', 'P');
  await person.sees(/✗ docs:build[^]*▾ web[^]*❯ ▾ api[^]*▾ docs/);
  person.press('Enter');
  await expect.poll(() => world.tmux('list-clients', '-F', '#{session_name}')).toBe('api');
  await expect.poll(() => world.readFile('statuses')).toBe('0\n');
  await person.stopsSeeing('Switch to:');

  world.dir('new project');
  person.press('prefix', 'P');
  await person.sees('❯ ▾ web');
  person.press('~/new project');
  await person.sees('Open a directory');
  person.press('Enter');
  await expect
    .poll(() => world.tmux('list-clients', '-F', '#{session_path}'))
    .toBe(world.path('new project'));
});

test('the first attach says how to come back, and the second does not', async ({ world }) => {
  await world.open();
  await world.tmux('set', '-g', 'assume-paste-time', '0', ';', 'set', '-g', 'prefix', 'C-a');
  const tui = await world.openTui();
  tui.press('Enter');
  await tui.sees('Press C-a then d to detach and come back');
  tui.press('\x01', 'd');
  await tui.sees('1 Terminals');
  const shown = tui.raw().length;
  tui.press('Enter');
  await tui.sees('[api]');
  expect(tui.raw().slice(shown)).not.toContain('come back');
});

test('without zoxide, the picker offers the repositories beside those that were opened', async ({
  world,
}) => {
  await world.git('code/billing', 'init');
  world.dir('code/billing-notes');
  await world.open('code/api');
  const PATH = world.dir('programs');
  for (const program of ['tmux', 'git']) symlinkSync(findProgram(program, world.env), `${PATH}/${program}`);
  const tui = world.inTerminal(lmxArgv, { env: { PATH } });
  await tui.sees('▾ api');
  tui.press('o');
  await tui.sees('~/code/billing');
  expect(tui.screen()).not.toContain('billing-notes');
});

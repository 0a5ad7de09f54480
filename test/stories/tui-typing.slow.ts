import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { filesWith } from '../support/prompted-agent.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { project, test, testWith } from '../support/world.js';

const [LEAVE, EDITOR] = ['\x1d', '\x07'];

test('i passes every key in order, keeps no record of them, and stops when an agent takes over', async ({
  world,
}) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const tui = await world.openTui();
  tui.press('G', 'i');
  await tui.sees(/● sink[^]*TYPING +ctrl\+\] leaves/);
  const burst = `${'hunter2; é项 #{q} "$x" \\'.repeat(40)}\r`;
  tui.press('q', 'Esc', '\x03', 'Up', burst);
  tui.paste('two\rlines');
  const typed = `q\x1b\x03\x1b[A${burst}two\nlines`;
  await sink.gets(typed);
  expect(filesWith(world, 'hunter2')).toEqual([]);

  await world.as('lead')('lease', 'acquire', 'api:sink', '--pid', String(process.pid));
  tui.press('d', 'y');
  await tui.sees(/held by lead[^]*STOPPED/);
  tui.press('Esc', 'i');
  await tui.sees('Take it, and type into it?');
  tui.press('y');
  await tui.sees('TYPING');
  tui.press('!', LEAVE);
  await tui.sees('You still hold it');
  await sink.gets(`${typed}!`);
});

test('the text box opens $EDITOR, and keeps its text if that fails', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const editor = world.program('edit', `[ "$1" = --wait ] && [ -e ~/works ] && printf 'more\\r\\n' >>"$2"`);
  const tui = await world.openTui({ env: { EDITOR: `${editor} --wait` } });
  tui.press('G', 's', 'one', '\n', 'two', EDITOR);
  await tui.sees(/failed or was cancelled[^]*one *\n +two/);
  world.write('works');
  tui.press(EDITOR);
  await tui.sees(/two *\n +more/);
  tui.press('Enter');
  await sink.gets('one\ntwo\nmore\r');
});

test('n starts a declared terminal and an agent, and a working agent can be given a queue', async ({
  world,
}) => {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  world.write('api/.leasemux.yaml', 'terminals:\n  tail: { command: cat }\n');
  await world.lmx('trust', world.path('api'));
  await world.open();
  const tui = await world.openTui();
  tui.press('n', 'shell', 'Enter');
  await tui.sees('api:shell is already running');
  tui.press('\x15', 'Tab');
  await tui.sees(/Run +\[shell\] tail/);
  tui.press('t', 'Enter');
  await tui.sees(/❯ +● tail/);

  tui.press('n', 'Tab');
  await tui.sees(/Run +\[shell\].* claude/);
  tui.press('c');
  await tui.sees(/\[claude\][^]*Unattended +\[no\]/);
  tui.press('Tab', 'Tab', 'HOLD on', '\n', 'please', 'Enter');
  await tui.sees(/❯ +● claude +working/);
  const log = () => world.readFile('agent.log').trim().split('\n').map(JSON.parse);
  expect(log()[0].argv.at(-1)).toBe('HOLD on\nplease');

  tui.press('s', 'and then this', 'Tab');
  await tui.sees(/send now +\[queue\]/);
  tui.press('Enter');
  await tui.sees('queued until the agent is free');
  expect(log()).toHaveLength(1);
  world.write('release');
  await expect.poll(log).toContainEqual({ prompt: 'and then this' });
});

testWith(SSHD)('n and i work on a host', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  await box.open();
  const tui = await world.openTui();
  await tui.sees(/○ shell/);
  tui.press('G', 'n', 'far', 'Enter');
  await tui.sees(/❯ +○ far/);
  tui.press('i');
  await tui.sees('TYPING into box/api:far');
  tui.press('echo $((6 * 7))\r');
  await tui.sees('│ 42');
});

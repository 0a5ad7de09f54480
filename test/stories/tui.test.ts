import { expect } from 'vitest';
import { lmxArgv, test, testWith } from '../support/world.js';

test('the empty screen offers the current directory, also when CI and DEV are set', async ({ world }) => {
  const tui = await world.openTui({
    cwd: world.dir('api'),
    env: { CI: 'true', DEV: 'true', LEASEMUX_ACTOR: 'lead' },
  });
  await tui.sees(/enter +Open ~\/api/);
  tui.press('Enter', 'n', 'build', 'Enter');
  await tui.sees(/❯ +○ build/);
  expect((await world.events()).map(({ actor, action }) => `${actor} ${action}`)).toEqual([
    'you open',
    'you launch',
  ]);
});

test('send has line editing, paste and history', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const tui = await world.openTui();
  tui.paste('dy');
  tui.press('Down', 'G', 's', 'helo', 'Left', 'l', '\x05');
  tui.paste(' two\rlines');
  tui.press('Enter');
  await sink.gets('hello two\nlines\r');
  tui.press('s', 'Up', '\x17', 'again', 'Enter');
  await sink.gets('hello two\nlines\rhello two\nagain\r');
});

test('quick sends arrive in the order that they were typed', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const tui = await world.openTui();
  tui.press(...'Gs1\rs2\rs3\rs4\r');
  await sink.gets('1\r2\r3\r4\r');
});

test('a prompt keeps to the pane that it was opened on, across a restart of tmux', async ({ world }) => {
  await world.open();
  const tui = await world.openTui();
  tui.press('j', 's', 'echo stale');
  await tui.sees('echo stale');
  await world.killServer();
  await tui.sees(/api +stopped/);
  await world.open();
  tui.press('Enter');
  await tui.sees('tmux has restarted');
  await world.lmx('send', 'api', 'echo fresh');
  expect(await world.screenShowing('api', /^fresh/m)).not.toContain('stale');
});

test('a refused sentence stays in its box, and is sent once you take the terminal', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  await world.as('lead')('lease', 'acquire', 'api:sink', '--pid', String(process.pid));
  const tui = await world.openTui();
  tui.press('actually no\rready\r');
  await tui.sees('keys are ignored');
  tui.press('Esc', 'G', 's', 'ready', '\x1b\r', 'now', 'Enter');
  await tui.sees(/Not sent.*held by lead.*\n.*ready *\n +now/);
  tui.press('\x14');
  await tui.stopsSeeing('held by lead');
  await tui.sees(/sink +running.* you/);
  tui.press('Enter');
  await sink.gets('ready\nnow\r');
});

test('the default answer to a kill is no', async ({ world }) => {
  await world.open();
  const tui = await world.openTui();
  tui.press('d', 'Enter');
  await tui.sees('Nothing was killed');
  expect(await world.sessions()).toEqual(['api']);
});

test('inside tmux, enter switches the client and the TUI stays', async ({ world }) => {
  await world.open('api');
  const pane = await world.tmux('new-session', '-dP', '-F', '#{pane_id}', '-s', 'tools', ...lmxArgv);
  const person = await world.attach(pane);
  await person.sees('▾ api');
  person.press('Enter');
  await person.sees('[api]');
  await world.screenShowing(pane, '❯ ▾ api');
});

test('the preview is live and coloured, unless NO_COLOR is set, and resizes nothing', async ({ world }) => {
  await world.open();
  const size = await world.ask('%0', '#{pane_width}x#{pane_height}');
  const [coloured, plain] = [await world.openTui(), await world.openTui({ env: { NO_COLOR: '1' } })];
  await world.lmx('send', 'api', String.raw`printf '\e[31mr%sd\e[0m\n' e`);
  await coloured.sees('│ red');
  await plain.sees('│ red');
  expect(coloured.raw()).toContain('\x1b[31mred');
  expect(plain.raw()).not.toMatch(/\x1b\[(3|4|9|10)[0-8](;[\d;]+)?m/);

  coloured.press('v');
  await coloured.sees(/^╭─ api:shell/m);
  expect(await world.ask('%0', '#{pane_width}x#{pane_height}')).toBe(size);
});

test('it follows resizes down to 20×5 and back', async ({ world }) => {
  await world.open('项目');
  const tui = await world.openTui();
  tui.resize(20, 5);
  await tui.sees(/^ 1 Terminals.*\n❯ ▾ 项目/);
  tui.resize(80, 24);
  await tui.sees(/^╰─{78}╯\n╭─ 项目:shell/m);
  expect(tui.raw()).not.toContain('\x1b[3J');
});

test.for(['q', 'SIGTERM', 'SIGINT', 'SIGHUP', 'a crash'])(
  'the terminal is restored after %s',
  async (ending, { world }) => {
    const crash = world.write(
      'crash.cjs',
      "process.on('SIGUSR2', () => { throw new Error('broken on purpose'); });",
    );
    const script = `sh -c 'echo $$ >pid; exec "$@"' sh "$@"; stty -a | tr ' ' '\\n' | grep -x -e icanon -e echo; cat`;
    const tui = world.inTerminal(['sh', '-c', script, 'sh', lmxArgv[0], '--require', crash, lmxArgv[1]]);
    await tui.sees('No workspaces yet');
    if (ending === 'q') tui.press('q');
    else process.kill(Number(world.readFile('pid')), ending === 'a crash' ? 'SIGUSR2' : ending);
    await tui.sees('icanon\necho');
    expect(tui.emulator.buffer.active.type).toBe('normal');
    expect(tui.emulator.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
    expect(tui.screen().includes('broken on purpose')).toBe(ending === 'a crash');
  },
);

testWith('zoxide')('the picker finds what zoxide knows', async ({ world }) => {
  await world.start(['zoxide', 'add', world.dir('deep/down/billing')]);
  const tui = await world.openTui();
  tui.press('o', 'blng');
  await tui.sees('❯ ~/deep/down/billing');
  tui.press('Enter');
  await tui.sees('❯ ▾ billing');
});

test('the Leases, Inbox and Log views follow a takeover', async ({ world }) => {
  await world.open();
  await world.as('lead')('lease', 'acquire', 'api', '--pid', String(process.pid));
  const tui = await world.openTui();
  tui.press('2');
  await tui.sees(new RegExp(`api:shell +lead +agent +live +1 +4m\\d+s +${process.pid}`));
  tui.press('s');
  await tui.sees('held by lead. Press ctrl+t to take it');

  tui.press('Esc', 't', '3');
  await tui.sees('lead waits for you to give it back');
  tui.press('2', 'H', 'reviewer', 'Enter');
  await tui.sees('you → review');
  tui.press('4');
  await world.as('reviewer')('lease', 'acquire', 'api');
  await tui.sees(/❯ [\d:]+ +reviewer +acquire +api:shell +ok/);
});

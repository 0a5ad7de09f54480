import { expect } from 'vitest';
import { failureOf, isAlive, lmxArgv, test } from '../support/world.js';

test('text arrives as text', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const texts = [
    '-n',
    'ls;',
    ';',
    'Enter',
    'C-c',
    '#{pane_id}',
    '$(x) `y` \\',
    '--json',
    'é 项 🚀\ttab\nline',
  ];
  for (const text of texts)
    expect(await world.lmx('send', 'api:sink', '--', text)).toEqual({ outcome: 'submitted' });
  const large = 'é项x'.repeat(174_763);
  expect(await world.lmx('send', 'api:sink', '--stdin', '--no-enter', { input: large })).toEqual({
    outcome: 'typed',
  });
  await world.lmx('send', 'api:sink', '--keys', "C-c Up ; ' M-x - $ ~ \\ # é");
  await sink.gets(`${texts.join('\r')}\r${large}\x03\x1b[A;'\x1bx-$~\\#é`);
  expect(await world.tmux('list-buffers')).toBe('');
});

test('bad input is refused, and nothing is typed', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const refusals = [
    [['api:sink', 'a\x1b[201~b'], 'bad_input', 2],
    [['api:sink', 'text', '--keys', 'Entr'], 'bad_input', 2],
    [['api:sink'], 'bad_input', 2],
    [['api:sink', '-n'], 'bad_input', 2],
    [['api:sink', '-Very good'], 'bad_input', 2],
    [['', 'x'], 'bad_input', 2],
    [['api:', 'x'], 'bad_input', 2],
    [['api:sink', '--stdin', { input: 'x'.repeat(8 * 1024 * 1024 + 1) }], 'too_large', 2],
    [['api', 'x'], 'ambiguous_target', 2],
    [['ap:sink', 'x'], 'not_found', 3],
    [['api:sin', 'x'], 'not_found', 3],
    [['%99', 'x'], 'not_found', 3],
  ];
  for (const [args, code, status] of refusals)
    expect(await failureOf(world.lmx('send', ...args))).toMatchObject({ code, status });
  await world.lmx('send', ':sink', 'only', { cwd: world.dir('api/src') });
  await sink.gets('only\r');
});

test('a line that the kernel would cut is refused', async ({ world }) => {
  await world.open();
  await world.lmx('launch', 'api:cat', '--', 'sh', '-c', 'exec cat >got');
  expect((await failureOf(world.lmx('send', 'api:cat', 'x'.repeat(4096)))).code).toBe('line_too_long');
  await world.lmx('send', 'api:cat', 'y'.repeat(4000), '--no-enter');
  expect((await failureOf(world.lmx('send', 'api:cat', 'x'.repeat(96)))).code).toBe('line_too_long');
  await world.lmx('send', 'api:cat', 'y'.repeat(95));
  await expect.poll(() => world.readFile('api/got')).toBe(`${'y'.repeat(4095)}\n`);
});

test('concurrent sends never interleave', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const texts = [...'abcdefgh'].map((letter) => letter.repeat(50_000));
  await Promise.all(texts.map((input) => world.lmx('send', 'api:sink', '--stdin', { input })));
  await expect.poll(() => sink.received().split('\r').sort()).toEqual(['', ...texts]);
});

test('copy mode and synchronize-panes divert nothing', async ({ world }) => {
  await world.open();
  const [first, second] = [await world.sink('api:first'), await world.sink('api:second')];
  await world.tmux('join-pane', '-s', second.paneId, '-t', first.paneId);
  await world.tmux(
    'set',
    '-w',
    '-t',
    first.paneId,
    'synchronize-panes',
    'on',
    ';',
    'copy-mode',
    '-t',
    first.paneId,
  );
  await world.lmx('send', 'api:first', 'one');
  await world.lmx('send', 'api:second', 'two');
  await first.gets('one\r');
  await second.gets('two\r');
  expect(await world.ask(first.paneId, '#{synchronize-panes}')).toBe('1');
});

test('a retry with the same operation id types nothing', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const answers = await Promise.all(
    [1, 2, 3].map(() => world.lmx('send', 'api:sink', 'once', '--operation-id', 'a')),
  );
  expect(answers.filter(({ replayed }) => replayed)).toHaveLength(2);

  await world.as('lead')('lease', 'acquire', 'api:sink');
  const sendLater = () => world.lmx('send', 'api:sink', 'later', '--operation-id', 'b');
  expect((await failureOf(sendLater())).code).toBe('lease_held');
  await world.as('lead')('lease', 'release', 'api:sink');
  expect(await sendLater()).toEqual({ outcome: 'submitted' });
  await sink.gets('once\rlater\r');
});

test('launch is idempotent, keeps its arguments whole, and reports an early failure', async ({ world }) => {
  await world.open();
  const script = world.write('my prog=1;', '#!/bin/sh\nprintf "<%s>" "$PWD" "$@"; exec cat\n', 0o755);
  const cwd = world.dir('api/#(x) y');
  const launch = () =>
    world.lmx('launch', 'api:dev', '--cwd', cwd, '--', script, 'a b', ';', '$HOME', '--json');
  expect(await launch()).toMatchObject({
    outcome: 'launched',
    terminal: { address: 'api:dev', lease: null },
  });
  expect((await launch()).outcome).toBe('already_running');
  await world.screenShowing('api:dev', `<${cwd}><a b><;><$HOME><--json>`);

  // The answer to its query shows that tmux has read its output, which tmux can lose in a last instant.
  const failing = "echo boom; read -rs -d n -p $'\\e[5n'; exit 3";
  const failure = await failureOf(world.lmx('launch', 'api:bad', '--', 'bash', '-c', failing));
  expect(failure).toMatchObject({ code: 'launch_failed', exitCode: 3, output: 'boom' });
  expect(await world.terminal('api:bad')).toMatchObject({ status: 'exited', exitCode: 3, lease: null });
  expect((await failureOf(world.lmx('send', 'api:bad', 'x'))).code).toBe('terminal_exited');
  expect((await failureOf(world.lmx('launch', 'api:bad', '--', 'no-such-program'))).exitCode).toBe(127);
  expect((await world.lmx('launch', 'api:bad')).terminal.status).toBe('idle');
  expect((await failureOf(world.lmx('launch', 'api:lost', '--cwd', 'nowhere'))).code).toBe('bad_input');
});

test('a launch that a blocking hook delays never marks another pane', async ({ world }) => {
  await world.open();
  await world.tmux('set-hook', '-g', 'after-new-window', 'run-shell "sleep 0.3"');
  expect((await failureOf(world.lmx('launch', 'api:bad', '--', 'false'))).code).toBe('launch_failed');
  expect(await world.terminal('%0')).toMatchObject({ address: 'api:shell', lease: null });
});

test('a slow rc file eats no input', async ({ world }) => {
  world.write('.bashrc', "read -t 1 eaten; PS1='$ '\n");
  await world.lmx('open', world.dir('api'));
  await world.lmx('send', 'api', 'echo $((20 + 22))');
  await world.screenShowing('api', /^42$/m);
});

test('read gives the screen, the scrollback and the colours', async ({ world }) => {
  await world.open();
  await world.lmx('send', 'api', String.raw`seq 100; printf '\e[31mred\e[0m\n'`);
  expect(await world.screenShowing('api', /^red$/m)).not.toMatch(/^1$/m);
  expect((await world.lmx('read', 'api', '--scrollback', '200')).text).toMatch(/^1$/m);
  expect((await world.lmx('read', 'api', '--ansi')).text).toContain('\x1b[31mred');
});

test('everything works on a session that is not ours', async ({ world }) => {
  await world.tmux('new-session', '-d', '-s', 'my work', '-n', 'edit', 'cat');
  expect((await world.lmx('ls')).workspaces).toMatchObject([
    { name: 'my work', managed: false, key: null, terminals: [{ address: 'my work:%0', name: 'edit' }] },
  ]);
  await world.lmx('send', 'my work', 'hello');
  await world.screenShowing('%0', 'hello\nhello');
  expect((await world.lmx('launch', 'my work:extra')).outcome).toBe('launched');
  expect(await world.lmx('kill', 'my work', '--yes')).toEqual({ outcome: 'closed' });
});

test('kill asks first, is idempotent, and ends what ignores a hang-up', async ({ world }) => {
  await world.open();
  await world.lmx('send', 'api', `nohup sh -c 'trap "" TERM; echo $$ >pid; while :; do sleep 1; done' &`);
  await expect.poll(() => world.readFile('api/pid')).toMatch(/\d+\n/);
  const pid = world.readFile('api/pid');
  world.cleanups.push(() => isAlive(pid) && process.kill(Number(pid), 'SIGKILL'));
  expect((await failureOf(world.lmx('kill', 'api'))).hint).toContain('--yes');

  for (const [answer, status, sessions] of [
    ['', 1, ['api']],
    ['y', 0, []],
  ]) {
    const question = world.inTerminal([...lmxArgv, 'kill', 'api']);
    await question.sees(/running bash.*\[y\/N\]/);
    question.press(answer, 'Enter');
    expect(await question.exited()).toBe(status);
    expect(await world.sessions()).toEqual(sessions);
  }
  expect(isAlive(pid)).toBe(false);
  expect(world.readFile('api/pid')).toBe(pid);
  expect(await world.cli(['kill', 'api', '--json'])).toMatchObject({
    status: 0,
    stdout: '{"outcome":"not_found"}\n',
  });
});

test('a kill spares a pane that appeared after the question, and one that another session shares', async ({
  world,
}) => {
  await world.open();
  const question = world.inTerminal([...lmxArgv, 'kill', 'api']);
  await question.sees('[y/N]');
  await world.tmux('new-window', '-d', '-t', '=api:');
  question.press('y', 'Enter');
  await question.sees('has changed');

  await world.tmux('new-session', '-d', '-s', 'mirror', '-t', '=api');
  const pid = await world.ask('%0', '#{pane_pid}');
  await world.lmx('kill', 'mirror', '--yes');
  expect(await world.sessions()).toEqual(['api']);
  expect(isAlive(pid)).toBe(true);
});

test('attach works from outside tmux, and switches the client inside it', async ({ world }) => {
  await world.open('web');
  await world.lmx('launch', 'web:second');
  const person = world.inTerminal([...lmxArgv, world.dir('api')]);
  await person.sees('[api]');
  await person.sees('$');
  person.press('lmx attach web:second', 'Enter');
  await expect
    .poll(() => world.tmux('list-clients', '-F', '#{session_name}:#{window_name}:#{client_readonly}'))
    .toBe('web:second:0');
  person.press('prefix', 'd');
  expect(await person.exited()).toBe(0);
});

test('an unusual .tmux.conf and LANG=C change nothing', async ({ world }) => {
  const settings = [
    'base-index 1',
    'pane-base-index 1',
    'destroy-unattached on',
    'remain-on-exit on',
    'prefix C-a',
    'default-command "cd /; sleep 999"',
  ];
  world.write('.tmux.conf', settings.map((setting) => `set -g ${setting}\n`).join(''));
  world.env.LANG = 'C';
  expect((await world.open('café')).name).toBe('café');
  const sink = await world.sink('café:sink');
  await world.as('lead')('lease', 'acquire', 'café:sink');
  await world.as('lead')('send', 'café:sink', 'é\t项');
  await sink.gets('é\t项\r');

  const person = await world.attach(sink.paneId);
  person.press('\x01', 'G');
  await person.sees('you hold this terminal');
  person.press('\x01', 'd');
  await person.exited();
  expect((await world.lmx('ls')).workspaces[0].terminals.map(({ name }) => name)).toEqual(['shell', 'sink']);
  expect((await world.lmx('kill', 'café', '--yes')).outcome).toBe('closed');
});

test('restart starts what has exited as it was, from the command line and the TUI', async ({ world }) => {
  world.write(
    'api/.leasemux.yaml',
    'windows: [{ panes: [{ name: server, shell: serve, environment: { MODE: layout } }, { name: shell }] }]',
  );
  world.program('serve', 'echo "$MODE$1 in $PWD" >>~/starts; read -r _; exit 1');
  await world.lmx('trust', 'api');
  await world.lmx('open', 'api');
  const crash = async (target, starts) => {
    await expect.poll(() => world.readFile('starts').split('\n').length - 1).toBe(starts);
    await world.lmx('send', target, '--keys', 'Enter');
    return (await world.lmx('wait', target, '--exit')).terminal;
  };
  await crash('api:server', 1);
  expect((await world.lmx('restart', 'api:server')).outcome).toBe('launched');
  expect((await world.lmx('restart', 'api:server')).outcome).toBe('already_running');

  await world.lmx('launch', 'api:dev', '--cwd', world.dir('api/web'), '--', 'serve', "it's two words");
  expect(await crash('api:dev', 3)).toMatchObject({ command: 'serve', exitCode: 1 });
  const tui = await world.openTui();
  await tui.sees('exit 1');
  tui.press('Tab', 'r');
  await tui.sees('api:dev: launched');
  const [inLayout, byHand] = [
    `layout in ${world.path('api')}\n`,
    `it's two words in ${world.path('api/web')}\n`,
  ];
  await expect.poll(() => world.readFile('starts')).toBe(inLayout.repeat(2) + byHand.repeat(2));

  await world.lmx('launch', 'api:secret', '--', 'serve', '--token=hunter2');
  await crash('api:secret', 5);
  expect((await failureOf(world.lmx('restart', 'api:secret'))).hint).toContain('lmx launch api:secret --');
});

test('a kill that closes its own terminal still exits with 0', async ({ world }) => {
  await world.open();
  await world.open('other');
  // In a session of its own, the reporting shell outlives the terminal that is still its input.
  const kill = 'lmx kill api --yes; echo "status $?"';
  await world.lmx('send', 'api:shell', `(setsid -f sh -c '${kill}' >~/said 2>&1)`);
  await expect.poll(() => world.readFile('said')).toMatch(/status \d+/);
  expect(world.readFile('said')).toContain('api: closed\nstatus 0');
});

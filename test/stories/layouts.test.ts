import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { connect } from '../../src/core/store/sqlite.js';
import { findProgram } from '../../src/core/system/files.js';
import { holdTmuxCall } from '../support/held-call.js';
import { startStrangers } from '../support/strangers.js';
import { failureOf, test, testWith } from '../support/world.js';

const openWith = (world, layout, ...more) =>
  world.lmx(
    'open',
    world.dir('api'),
    '--layout',
    world.write('layout.yaml', JSON.stringify(layout)),
    ...more,
  );
const panesOf = async (world, format) =>
  (await world.tmux('list-panes', '-s', '-t', '=api:', '-F', format)).split('\n');
const linesOf = (world, file) => world.readFile(file).split('\n').filter(Boolean).sort();

test('declared windows open once, and --repair brings back only what has gone', async ({ world }) => {
  world.write(
    'api/.leasemux.yaml',
    `windows:
  - window_name: dev
    layout: even-horizontal
    panes:
      - { name: server, shell_command: echo server >>~/ran }
      - { name: tests, shell_command: echo tests >>~/ran }
      - echo unnamed >>~/ran
  - window_name: logs
    panes: [echo logs >>~/ran]
`,
  );
  expect((await failureOf(world.lmx('open', 'api'))).commands).toContain('window dev: echo tests >>~/ran');
  await world.lmx('trust', 'api');
  expect(await world.lmx('open', 'api')).toMatchObject({ outcome: 'created', warnings: [] });
  await expect.poll(() => linesOf(world, 'ran')).toEqual(['logs', 'server', 'tests', 'unnamed']);
  const shape = () =>
    panesOf(world, '#{window_name} #{@lmx_name} #{window_active}#{pane_active} #{pane_width}');
  const before = await shape();
  expect((await world.lmx('open', 'api')).outcome).toBe('reopened');

  await world.tmux('kill-pane', '-t', '%0', ';', 'kill-pane', '-t', '%1', ';', 'kill-pane', '-t', '%3');
  await Promise.all([world.lmx('open', 'api', '--repair'), world.lmx('open', 'api', '--repair')]);
  expect(await shape()).toEqual(before);
  await expect
    .poll(() => linesOf(world, 'ran'))
    .toEqual(['logs', 'logs', 'server', 'server', 'tests', 'tests', 'unnamed']);
  expect(await world.lmx('run', 'api:tests', 'true')).toMatchObject({ exitCode: 0, exact: true });
});

test('--repair adds a layout to a workspace that was opened without it', async ({ world }) => {
  await world.lmx('open', world.dir('api'));
  await openWith(world, { windows: [{ panes: ['echo first >>~/ran'] }] }, '--repair');
  await expect.poll(() => world.readFile('ran')).toBe('first\n');
  expect(await panesOf(world, '<#{@lmx_name}>')).toEqual(['<shell>', '<>']);
});

test("another tool's file needs trust, which one answer gives and an agent cannot", async ({ world }) => {
  world.write('api/.leasemux.yaml', 'terminals: { job: { command: cat } }');
  const file = world.write(
    'api/.tmuxp.json',
    '{"session_name": "shop", "before_script": "true", "windows": [{}]}',
  );
  const { commands, digest } = await failureOf(world.lmx('open', 'api'));
  expect(commands).toEqual(['terminal job: cat', '.tmuxp.json, before opening: true']);
  expect(digest).toBeTruthy();
  expect((await failureOf(world.as('lead')('open', 'api', '--layout', file))).code).toBe('config_untrusted');
  await world.lmx('trust', 'api');
  expect((await world.as('lead')('open', 'api')).workspace.name).toBe('shop');

  // Another checkout has the same content and name, but is neither trusted nor the same workspace.
  const copy = world.write('copy/.tmuxp.json', world.readFile(file));
  expect((await failureOf(world.lmx('open', 'copy'))).code).toBe('config_untrusted');
  expect((await world.lmx('open', 'copy', '--layout', copy)).workspace.name).toMatch(/^shop-/);
  expect((await failureOf(world.lmx('open', 'copy', '--repair'))).code).toBe('config_untrusted');
});

test('a missing directory or a failed script makes nothing', async ({ world }) => {
  expect(await failureOf(openWith(world, { windows: [{}, { start_directory: 'gone' }] }))).toMatchObject({
    code: 'workspace_unavailable',
    message: expect.stringContaining('api/gone'),
  });
  expect(await failureOf(openWith(world, { before_script: 'echo no; exit 3', windows: [{}] }))).toMatchObject(
    {
      code: 'workspace_creation_failed',
      exitCode: 3,
      output: 'no',
    },
  );
  expect(await world.sessions()).toEqual([]);
});

test('an open that is cancelled before its script does not run it', async ({ world }) => {
  const layout = world.write('layout.yaml', '{ before_script: "echo ran >~/ran", windows: [{}] }');
  const tmux = findProgram('tmux', process.env);
  world.program('tmux', `echo yes >~/asked; until [ -e ~/go ]; do sleep 0.05; done; exec ${tmux} "$@"`);
  const caller = new AbortController();
  const { call } = await world.authority();
  const opening = call('open', { dir: world.dir('api'), layout }, { signal: caller.signal });
  await expect.poll(() => world.readFile('asked')).toBe('yes\n');
  caller.abort();
  world.write('go');
  expect((await failureOf(opening)).code).toBe('cancelled');
  expect(world.readFile('ran')).toBe('');
});

test('a slow script holds up no other workspace, and runs once', async ({ world }) => {
  const layout = {
    before_script: 'echo begun >>~/ran; until [ -e ~/go ]; do sleep 0.05; done',
    windows: [{}],
  };
  const opens = [openWith(world, layout), openWith(world, layout)];
  await expect.poll(() => world.readFile('ran')).toBe('begun\n');
  expect((await world.lmx('open', world.dir('other'))).outcome).toBe('created');
  world.write('go');
  expect((await Promise.all(opens)).map(({ outcome }) => outcome).sort()).toEqual(['created', 'reopened']);
  expect(world.readFile('ran')).toBe('begun\n');
});

testWith('zsh')(
  'commands wait for an rc file that asks a question, after open has returned',
  async ({ world }) => {
    const asks = 'echo "Update?"; read answer; echo "answer $answer" >>~/ran\n';
    world.write('.bashrc', asks);
    world.write('.zshrc', asks);
    const panes = ['bash', 'zsh'].map((name) => ({
      name,
      shell: findProgram(name, process.env),
      shell_command: ['cat >>~/ran', `typed into ${name}`],
      suppress_history: false,
    }));
    await openWith(world, { windows: [{ panes }] });
    for (const { name } of panes) {
      await world.screenShowing(`api:${name}`, 'Update?');
      await world.tmux('send-keys', '-t', (await world.terminal(`api:${name}`)).paneId, 'n', 'Enter');
    }
    await expect
      .poll(() => linesOf(world, 'ran'))
      .toEqual(['answer n', 'answer n', 'typed into bash', 'typed into zsh']);
  },
);

test("text stays text, and what tmux refuses is a warning, whatever the user's hooks do", async ({
  world,
}) => {
  await world.tmux('new-session', '-d', ';', 'set-hook', '-g', 'after-new-window', 'split-window');
  const odd = `#(touch ran) it's;`;
  world.dir(`api/${odd}`);
  const window = { window_name: odd, start_directory: odd, options: { nonsense: 1, '@mine': odd } };
  const { warnings } = await openWith(world, { windows: [{}, { ...window, panes: [{ name: 'odd' }] }] });
  expect(warnings).toEqual([expect.stringContaining('nonsense')]);
  const { paneId, cwd } = await world.terminal('api:odd');
  expect(cwd).toBe(world.path(`api/${odd}`));
  expect(await world.ask(paneId, '#{window_name}|#{@mine}')).toBe(`${odd}|${odd}`);
});

test('a failed build is rolled back, unless the session has gained a pane', async ({ world }) => {
  const layout = { windows: [{}, { panes: ['', ''] }] };
  await world.tmux('new-session', '-d', '-s', 'keep');
  const tooSmall = 'resize-window -x 2 -y 2';
  await world.tmux('set-hook', '-g', 'after-new-window', tooSmall);
  expect((await failureOf(openWith(world, layout))).code).toBe('workspace_creation_failed');
  expect(await world.sessions()).toEqual(['keep']);
  await world.tmux('set-hook', '-g', 'after-new-session', 'split-window -d');
  expect((await failureOf(openWith(world, layout))).code).toBe('workspace_cleanup_unproven');
  expect(await world.sessions()).toEqual(['api', 'keep']);
});

test('a main pane has its size once a client attaches', async ({ world }) => {
  await openWith(world, {
    windows: [{ layout: 'main-vertical', options: { 'main-pane-width': 50 }, panes: ['pane', 'pane'] }],
  });
  world.inTerminal(['tmux', '-S', world.socket, 'attach'], { columns: 150 });
  // tmux reports a resize only from version 3.3.
  const widths = (await world.tmux('-V')).includes('3.2') ? expect.anything() : ['50', '99'];
  await expect.poll(() => panesOf(world, '#{pane_width}')).toEqual(widths);
});

test('256 panes fit in one window, in order', async ({ world }) => {
  const names = Array.from({ length: 256 }, (_, number) => `p${number}`);
  const panes = names.map((name) => ({ name, shell: 'cat' }));
  expect((await openWith(world, { windows: [{ panes }] })).warnings).toEqual([]);
  expect(await panesOf(world, '#{@lmx_name}')).toEqual(names);
  expect((await failureOf(openWith(world, { windows: [{ panes }, {}] }))).code).toBe('too_large');
});

test("whoever writes straight after open comes after the layout's commands", async ({ world }) => {
  await openWith(world, { windows: [{ panes: [{ shell_command: ['echo 1 >>~/ran', 'echo 2 >>~/ran'] }] }] });
  await world.lmx('send', 'api', 'echo 3 >>~/ran');
  await expect.poll(() => world.readFile('ran')).toBe('1\n2\n3\n');
});

test.for(['open', 'repair'])(
  'a restart of tmux during %s builds nothing in the new server',
  async (kind, { world }) => {
    const layout = { windows: [{ window_name: 'a' }, { window_name: 'b', panes: [null, null] }] };
    if (kind === 'repair') {
      await openWith(world, layout);
      await world.tmux('kill-window', '-t', '=api:b');
    }
    const args = ['open', world.dir('api'), '--layout', world.write('layout.yaml', JSON.stringify(layout))];
    const call = await holdTmuxCall(world, kind === 'repair' ? [...args, '--repair'] : args, {
      matching: kind === 'repair' ? 'list-windows -t' : 'new-window -dP',
    });
    await world.killServer();
    const strangers = await startStrangers(world);
    expect((await call.answer()).error.message).toContain('restarted');
    expect(await strangers.changes()).toEqual([]);
  },
);

test.for([
  ['.leasemux.yaml', 'windows:\n  - panes: [a, b]\n    layout: Tiled', 3, 'Did you mean tiled?'],
  [
    '.tmuxinator.yml',
    'pre: touch ran\nwindows:\n  - dev:\n      panes: [a, b]\n      layout: main',
    5,
    'tiled',
  ],
  ['.tmuxp.yaml', 'windows:\n  - {}\n  - options_after:\n      main-pane-height: 0', 4, 'at least 1'],
  ['.tmuxp.yaml', 'before_script: touch ran\nwindows:\n  - window_index: 2147483647', 3, 'smaller'],
])(
  'a value in %s that could crash tmux is refused with its line',
  async ([name, text, line, hint], { world }) => {
    await world.open('mine');
    const file = world.write(`api/${name}`, text);
    await world.lmx('trust', 'api');
    const refusal = { code: 'config_invalid', file, line, hint: expect.stringContaining(hint) };
    expect(await failureOf(world.lmx('open', 'api'))).toMatchObject(refusal);
    expect([await world.sessions(), existsSync(world.path('api/ran'))]).toEqual([['mine'], false]);
    await world.lmx('open', 'api', '--plain');
    expect(await failureOf(world.lmx('open', 'api', '--repair'))).toMatchObject(refusal);
  },
);

test('a mirrored layout is used only where tmux has it', async ({ world }) => {
  const opening = openWith(world, { windows: [{ layout: 'main-vertical-mirrored', panes: ['', ''] }] });
  if (/ 3\.[234]/.test(await world.tmux('-V'))) expect((await failureOf(opening)).message).toContain('3.5');
  else expect((await opening).warnings).toEqual([]);
});

test('a damaged saved layout is restored as tiled, with a warning', async ({ world }) => {
  await openWith(world, { windows: [{ panes: ['', ''] }] });
  await world.killServer();
  const store = connect(`${world.state}/leasemux.db`);
  store.exec('PRAGMA busy_timeout = 10000');
  store.exec("UPDATE saved_workspaces SET details = json_set(details, '$.windows[0].layout', 'nonsense')");
  store.close();
  expect((await world.lmx('restore')).warnings).toEqual([expect.stringContaining('layout of window 1')]);
  expect(await panesOf(world, '#{pane_dead}')).toEqual(['0', '0']);
});

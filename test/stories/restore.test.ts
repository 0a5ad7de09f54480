import { renameSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { failureOf, isAlive, project, test, testWith } from '../support/world.js';

const shapeFormat =
  '#{session_name} #{window_index} #{?automatic-rename,,#{window_name}} #{window_active} #{@lmx_name} #{pane_active} #{pane_left},#{pane_top} #{pane_width}x#{pane_height} #{pane_current_path}';
const shapeOf = (world) => world.tmux('list-panes', '-a', '-F', shapeFormat);
const names = async (call) => (await call).workspaces.map(({ name }) => name).sort();
const savedText = async (world) =>
  (await world.start(['cat', `${world.state}/leasemux.db`, `${world.state}/leasemux.db-wal`])).stdout;

test('three workspaces come back after a SIGKILL as they were, and nothing that was typed runs again', async ({
  world,
}) => {
  world.write('.tmux.conf', "set-hook -g window-linked 'set -ga @fired x'\n");
  world.write(
    'web/.leasemux.yaml',
    'windows:\n  - window_name: dev\n    panes:\n      - { name: server, shell_command: echo up >>~/declared }\n      - { name: shell }\n',
  );
  await world.lmx('trust', 'web');
  for (const name of ['api', 'web', 'docs']) await world.open(name);
  symlinkSync(world.dir('api/real'), world.path('api/link'));
  await world.lmx(
    'run',
    'api:shell',
    'cd link; KEPT=1; API_TOKEN=never-saved; greet() { echo hi; }; echo once >>~/typed',
  );
  await world.lmx('launch', 'api:job', '--', 'sh', '-c', 'echo once >>~/launched; cat');
  await world.lmx('lease', 'take', 'api:job');
  await world.lmx('lease', 'release', 'api:job');
  await world.tmux(
    'split-window',
    '-h',
    '-l',
    '30',
    '-t',
    '=docs:',
    '-c',
    world.dir('docs/by-hand'),
    ';',
    'new-window',
    '-t',
    '=docs:5',
    '-n',
    'mine',
    '-c',
    world.path('docs'),
  );
  await expect.poll(() => savedText(world), { interval: 200 }).toMatch(/by-hand.*"mine"/);
  const before = await shapeOf(world);
  expect(await world.tmux('show', '-gv', '@fired')).toMatch(/^x{5,}$/);

  await (await connectAgent(world)).launch();
  await failureOf(world.lmx('launch', 'api:dead', '--', 'false'));
  await world.as('lead')('lease', 'acquire', 'web:shell');
  await world.killServer();
  expect(await names(world.lmx('restore', '--dry-run'))).toEqual(['api', 'docs', 'web']);
  expect(await world.sessions()).toEqual([]);
  expect((await world.cli(['restore'])).stderr).toContain('[3/3] docs: 3 terminals');
  expect(await names(world.lmx('restore'))).toEqual([]);

  await expect.poll(() => shapeOf(world)).toBe(before);
  expect((await world.lmx('run', 'api:shell', 'echo $PWD $KEPT $API_TOKEN; greet')).output).toBe(
    `${world.path('api/link')} 1\nhi\n`,
  );
  await world.screenShowing('api:job', "$ sh -c 'echo once >>~/launched; cat'");
  await expect.poll(() => world.readFile('declared')).toBe('up\nup\n');
  expect([world.readFile('typed'), world.readFile('launched')]).toEqual(['once\n', 'once\n']);
  expect((await world.lmx('lease', 'ls')).leases).toEqual([]);
});

test('what was closed on purpose stays closed, and what a shutdown closed comes back', async ({ world }) => {
  for (const name of ['killed', 'exited', 'moved', 'api']) await world.open(name);
  await world.lmx('kill', 'killed', '--yes');
  await world.lmx('send', 'exited', 'exit');
  await expect.poll(() => names(world.lmx('ls'))).toEqual(['api', 'moved']);

  const server = await world.tmux('display', '-p', '#{pid}');
  process.kill(Number(server), 'SIGTERM');
  await expect.poll(() => isAlive(server)).toBe(false);
  renameSync(world.path('moved'), world.path('away'));
  expect(await world.lmx('restore')).toMatchObject({
    workspaces: [{ name: 'api' }],
    warnings: [expect.stringContaining('moved was skipped')],
  });
  renameSync(world.path('away'), world.path('moved'));
  expect((await world.lmx('open', 'moved')).outcome).toBe('restored');

  await world.lmx('kill', 'moved', '--yes');
  await world.lmx('send', 'api', 'exit');
  await expect.poll(() => names(world.lmx('ls'))).toEqual([]);
  expect((await world.lmx('open', 'api')).outcome).toBe('created');
  expect(await names(world.lmx('restore', '--closed'))).toEqual(['exited']);
});

test('an agent resumes its conversation without its prompt, also after a try that failed', async ({
  world,
}) => {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  const install = () => world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  install();
  await world.open();
  await world.lmx('launch', 'api:claude', '--agent', 'claude', '--prompt', 'first prompt');
  const { conversationId } = await world.lmx('status', 'api:claude');
  await expect.poll(() => world.readFile('agent.log')).toContain('first prompt');

  await world.killServer();
  world.program('claude', 'exit 1');
  expect((await world.lmx('restore')).warnings).toEqual([
    expect.stringContaining('api:claude was not restored'),
  ]);
  await world.killServer();
  install();
  world.write('agent.log');
  await world.lmx('restore');
  await expect.poll(() => world.readFile('agent.log')).toContain(`"--resume","${conversationId}"`);
  expect(world.readFile('agent.log')).not.toContain('first prompt');
  await expect
    .poll(() => world.lmx('status', 'api:claude'))
    .toMatchObject({ agent: 'claude', status: 'idle', conversationId });
});

testWith('bwrap')(
  'a fork and a restore keep the state and the restrictions, and then go their own ways',
  async ({ world }) => {
    await world.open();
    await world.lmx('launch', 'api:safe', '--profile', 'read-only');
    const run = async (name, command) => (await world.lmx('run', `api:${name}`, command)).output;
    await run('safe', 'KEPT=1');
    await world.lmx('run', 'api:safe', 'sleep 600', '--timeout', '100ms');
    expect(await world.lmx('fork', 'api:safe', 'twin')).toMatchObject({
      outcome: 'launched',
      terminal: { sandboxed: true },
    });
    expect(await run('twin', 'echo $KEPT; KEPT=2')).toBe('1\n');
    // The next run waits for the prompt, at which the state is written.
    await run('twin', 'true');

    await world.killServer();
    const tui = await world.openTui();
    await tui.sees(/api +stopped/);
    tui.press('Enter');
    await tui.sees('api: restored');
    const probe = 'touch file 2>/dev/null || echo $KEPT confined';
    expect([await run('safe', probe), await run('twin', probe)]).toEqual(['1 confined\n', '2 confined\n']);
  },
);

test('with shell_state off nothing is saved, and fork says so', async ({ world }) => {
  await world.lmx('config', 'set', 'shell_state', 'off');
  await world.open();
  await world.lmx('run', 'api', 'KEPT=never-$((1 + 1))');
  await world.lmx('run', 'api', 'true');
  expect((await failureOf(world.lmx('fork', 'api', 'twin'))).hint).toContain('shell_state');
  expect((await world.start(['grep', '-rl', 'never-2', world.state])).stdout).toBe('');
});

// Upgrades from the released commit while its tmux server, shells and MCP server keep running.
import { cpSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { codeOf, failureOf, isAlive, project, test, testWith } from '../support/world.js';
import { release } from './build-release.js';

/** Installs the release. `upgrade` replaces its files in place, as a package manager does. */
function installRelease(world) {
  const folder = join(world.root, 'installed');
  function install(from) {
    rmSync(folder, { recursive: true, force: true });
    for (const name of ['bin', 'dist', 'package.json'])
      cpSync(join(from, name), join(folder, name), { recursive: true });
    symlinkSync(join(from, 'node_modules'), join(folder, 'node_modules'));
  }
  install(release);
  const argv = [process.execPath, join(folder, 'bin/lmx.js')];
  world.cli = (args, options) => world.start([...argv, ...args], options);
  world.program('lmx', `exec ${argv.join(' ')} "$@"`);
  return { argv, upgrade: () => install(project) };
}

for (const shell of ['bash', 'zsh', 'fish']) {
  testWith(shell)(
    `a running ${shell} keeps its state, and can be run in, forked and restored`,
    async ({ world }) => {
      const { upgrade } = installRelease(world);
      world.write('.zshrc');
      await world.open();
      await world.lmx('launch', 'api:work', '--', shell);
      await world.lmx('run', 'api:work', `cd ${world.dir('api/src')}; export KEPT=before`);
      upgrade();

      const expectState = async (target) =>
        expect(await world.lmx('run', target, 'echo $KEPT $PWD')).toMatchObject({
          exitCode: 0,
          output: expect.stringContaining(`before ${world.path('api/src')}`),
        });
      await expectState('api:work');
      await expectState((await world.lmx('fork', 'api:work', 'copy')).terminal.address);
      await world.lmx('save');
      await world.killServer();
      await world.lmx('restore');
      await expectState('api:work');
    },
  );
}

test('leases, the takeover key, the journal and the saving hooks go on working', async ({ world }) => {
  const { upgrade } = installRelease(world);
  await world.open();
  const sink = await world.sink('api:sink');
  const { lease } = await world.as('reviewer')('lease', 'acquire', 'api:sink');
  const journal = await world.events();
  upgrade();

  expect((await world.events()).slice(0, journal.length)).toEqual(journal);
  expect(await codeOf(world.as('other')('send', 'api:sink', 'no'))).toBe('lease_held');
  await world.as('reviewer')('send', 'api:sink', 'yes', '--fence', String(lease.fence));
  await sink.gets('yes\r');
  (await world.attach(sink.paneId)).press('prefix', 'G');
  await expect.poll(async () => (await world.lease('api:sink')).holder).toBe('you');

  await world.tmux('new-window', '-t', 'api', '-n', 'by-hand');
  const { default: Database } = await import('better-sqlite3');
  const store = new Database(join(world.state, 'leasemux.db'), { readonly: true });
  await expect
    .poll(() => JSON.stringify(store.prepare('SELECT * FROM saved_workspaces').all()))
    .toContain('by-hand');
  store.close();
});

test('a running MCP server still runs commands, masks secrets and cleans up', async ({ world }) => {
  const { argv, upgrade } = installRelease(world);
  world.write('token', 'made-up-token');
  const config = `profiles: { vault: { env: { TOKEN: { from: file, ref: ${world.path('token')} } } } }`;
  world.write('.config/leasemux/leasemux.yaml', config);
  const agent = await connectAgent(world, ['--as', 'coder', '--profile', 'vault'], { argv });
  const headless = await connectAgent(world, ['--as', 'other', '--backend', 'pty'], { argv });
  const [shell, hidden] = [await agent.launch(), await headless.launch()];
  await shell.run('KEPT=before');
  upgrade();

  expect(await shell.run('sleep 0.5; echo $KEPT; (exit 3)')).toMatchObject({
    exitCode: 3,
    output: 'before\n',
  });
  await shell.run('echo $TOKEN >seen; echo $TOKEN');
  expect(world.readFile('api/seen')).toBe('made-up-token\n');
  expect((await world.start(['grep', '-r', 'made-up-token', world.state])).stdout).toBe('');
  expect((await (await agent.launch('s2')).run('echo new')).output).toBe('new\n');
  expect(await codeOf(world.as('other')('send', shell.launched.address, 'no'))).toBeDefined();

  const child = (await hidden.run('nohup sleep 600 >/dev/null 2>&1 & disown; echo $!')).output.match(
    /\d+$/m,
  )[0];
  expect(isAlive(child)).toBe(true);
  process.kill(headless.pid, 'SIGKILL');
  await expect.poll(() => isAlive(child)).toBe(false);
});

test("a running TUI still types a layout's commands", async ({ world }) => {
  const { argv, upgrade } = installRelease(world);
  world.write('web/.leasemux.yaml', 'windows: [{ name: dev, panes: ["echo started >ran"] }]');
  await world.lmx('trust', world.path('web'));
  await world.open();
  const tui = world.inTerminal(argv);
  await tui.sees('api');
  upgrade();

  tui.press('o');
  await tui.sees(/open/i);
  tui.press(world.path('web'), 'Enter');
  await expect.poll(() => world.readFile('web/ran')).toBe('started\n');
});

testWith(SSHD)(
  'a host that still runs the release serves the operations that it knows',
  async ({ world }) => {
    const box = await (await startSshd(world))('box');
    const { argv } = installRelease(box);
    box.write(box.starter, box.readFile(box.starter).replace(join(project, 'bin/lmx.js'), argv[1]));
    const remote = (...args) => world.lmx('--host', 'box', ...args);

    await remote('open', box.dir('api'));
    await remote('launch', 'api:work');
    expect(await remote('run', 'api:work', 'echo far')).toMatchObject({ exitCode: 0, output: 'far\n' });
    expect((await remote('status', 'api:work')).status).toBe('idle');
    for (const args of [
      ['answer', 'api:work'],
      ['launch', 'api:big', '--size', '100x30'],
    ])
      expect((await failureOf(remote(...args))).hint).toMatch(/upgrade/i);

    const tui = await world.openTui();
    await tui.sees(/box[^]*work/);
  },
);

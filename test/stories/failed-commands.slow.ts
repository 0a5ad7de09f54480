// What a shell's row says: a command that failed, its last status and its ports.
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { limits } from '../../src/core/limits.js';
import { test, testWith } from '../support/world.js';

const A_WHILE = limits.failedCommandMs / 1000 + 0.3;

async function setUp(world) {
  world.program('crash', `sleep ${A_WHILE}; echo starting; echo "$1"; exit 7`);
  const { call } = await world.authority();
  const status = (target) => call('status', { target });
  const inbox = async () => (await call('inbox', {})).items;
  async function ends(target, text, lastExitCode) {
    await call('send', { target, text });
    await expect.poll(() => status(target)).toMatchObject({ status: 'idle', lastExitCode });
  }
  return { call, status, inbox, ends };
}

for (const shell of ['bash', 'zsh', 'fish'])
  testWith(shell)(
    `a command that fails in ${shell} is in the Inbox until the next, but not a typo`,
    async ({ world }) => {
      world.env.SHELL = findProgram(shell, process.env);
      world.write('.zshrc');
      const { inbox, ends } = await setUp(world);
      await world.open();
      await ends('api:shell', 'no-such-program', 127);
      expect(await inbox()).toEqual([]);

      await ends('api:shell', `${world.root}/bin/crash 'TypeError: no cart'`, 7);
      await expect
        .poll(inbox)
        .toMatchObject([
          { kind: 'command_failed', terminal: 'api:shell', message: 'failed (7): TypeError: no cart' },
        ]);
      expect((await world.cli(['ls'])).stdout).toContain('failed (7)');
      await ends('api:shell', 'true', 0);
      expect(await inbox()).toEqual([]);
    },
  );

test('Ctrl-C is no failure, even if the program handles it, and nor is the run of an agent', async ({
  world,
}) => {
  const { call, status, inbox } = await setUp(world);
  world.program('handles', `trap 'echo stopping; exit 1' INT; sleep ${A_WHILE}; echo ready; read line`);
  world.program('plain', `sleep ${A_WHILE}; echo ready; exec cat`);
  await world.open();
  const interrupt = async (name, lastExitCode) => {
    const target = `api:${name}`;
    await call('launch', { target });
    await call('send', { target, text: name });
    await call('wait', { target, match: 'ready' });
    await call('send', { target, keys: 'C-c' });
    await expect.poll(() => status(target)).toMatchObject({ status: 'idle', lastExitCode });
  };
  const agent = await world.authority({ actor: 'lead' });
  await Promise.all([
    interrupt('handles', 1),
    interrupt('plain', 130),
    agent.call('run', { target: 'api:shell', command: 'crash boom' }),
  ]);
  expect(await inbox()).toEqual([]);
});

test("a layout's command counts however soon it fails, and a dismissed failure comes back when it recurs", async ({
  world,
}) => {
  const { status, inbox, ends } = await setUp(world);
  world.program('broken', 'echo port in use; exit 2');
  const layout = world.write(
    'layout.json',
    JSON.stringify({ windows: [{ window_name: 'dev', panes: ['broken'] }] }),
  );
  await world.lmx('open', world.dir('api'), '--layout', layout);
  await expect.poll(inbox).toMatchObject([{ terminal: 'api:dev', message: 'failed (2): port in use' }]);

  expect(await world.lmx('dismiss', 'api:dev')).toEqual({
    outcome: 'dismissed',
    items: [{ kind: 'command_failed', terminal: 'api:dev' }],
  });
  expect(await inbox()).toEqual([]);
  expect((await status('api:dev')).lastExitCode).toBe(2);
  expect((await world.lmx('dismiss', 'api')).outcome).toBe('nothing_to_dismiss');
  await ends('api:dev', 'crash again', 7);
  await expect.poll(inbox).toMatchObject([{ message: 'failed (7): again' }]);
});

test('a run of yours that fails without output is listed without a line', async ({ world }) => {
  const { call, inbox } = await setUp(world);
  await world.open();
  await call('run', { target: 'api:shell', command: `sleep ${A_WHILE}; false` });
  await expect.poll(inbox).toMatchObject([{ message: 'failed (1)' }]);
});

test('status has the ports that a terminal listens on, for as long as it does', async ({ world }) => {
  const { call, status } = await setUp(world);
  const listen =
    "const s = net.createServer().listen(0, '127.0.0.1', () => console.log('port', s.address().port))";
  await world.open();
  await call('launch', { target: 'api:other' });
  expect(await status('api:shell')).toMatchObject({ ports: [], lastExitCode: null });
  await call('send', { target: 'api:shell', text: `node -e "${listen}"` });
  const [, port] = /^port (\d+)/m.exec(await world.screenShowing('api:shell', /^port \d+/m));
  expect((await status('api:shell')).ports).toEqual([Number(port)]);
  expect((await status('api:other')).ports).toEqual([]);
  await call('send', { target: 'api:shell', keys: 'C-c' });
  await expect.poll(() => status('api:shell')).toMatchObject({ ports: [], lastExitCode: 130 });
});

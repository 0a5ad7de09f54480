// The size and the colours that a new terminal starts with.
import { describe, expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { failureOf, lmxArgv, test, testWith } from '../support/world.js';

const PRINT_SIZE = ['--', 'sh', '-c', 'stty size; exec cat'];
const sizeOf = (world, target) => world.ask(target, '#{pane_width}x#{pane_height}');
const noColorIn = async (world, target) => (await world.lmx('run', target, 'echo "[$NO_COLOR]"')).output;

test('a session starts at 120x40, and --size holds until a client shows the window', async ({ world }) => {
  await world.open();
  expect((await world.lmx('run', 'api:shell', 'stty size')).output).toBe('40 120\n');
  await world.lmx('launch', 'api:plain', ...PRINT_SIZE);
  await world.screenShowing('api:plain', /^40 120$/m);

  await world.attach('%0');
  const { terminal } = await world.lmx('launch', 'api:wide', '--size', '200x50', ...PRINT_SIZE);
  await world.screenShowing('api:wide', /^50 200$/m);
  expect(await sizeOf(world, terminal.paneId)).toBe('200x50');
  await world.tmux('select-window', '-t', terminal.paneId);
  await expect.poll(() => sizeOf(world, terminal.paneId)).toBe('120x29');
});

test('your own default-size wins, and an exited terminal starts again at a new size', async ({ world }) => {
  world.write('.tmux.conf', 'set -g default-size 100x30\n');
  await world.open();
  const { terminal } = await world.lmx('launch', 'api:job', '--', 'sh', '-c', 'read line');
  expect([await sizeOf(world, '%0'), await sizeOf(world, terminal.paneId)]).toEqual(['100x30', '100x30']);
  await world.lmx('send', 'api:job', 'end');
  await world.lmx('wait', 'api:job', '--exit');
  await world.lmx('launch', 'api:job', '--size', '90x20', ...PRINT_SIZE);
  await world.screenShowing('api:job', /^20 90$/m);

  for (const size of ['wide', '120', '0x40', '1001x40', '120x40;ls'])
    expect(await failureOf(world.lmx('launch', 'api:bad', '--size', size))).toMatchObject({
      code: 'bad_input',
      message: expect.stringContaining('such as 120x40'),
    });
  expect((await world.lmx('ls')).workspaces[0].terminals).toHaveLength(2);
});

describe.for(['tmux', 'pty'])('on %s', (backend) => {
  test("an agent's terminal has its declared size, and not the agent's NO_COLOR", async ({ world }) => {
    world.write('.config/leasemux/leasemux.yaml', 'terminals: { build: { size: 160x50 } }');
    const agent = await connectAgent(world, ['--backend', backend], { env: { NO_COLOR: '1' } });
    const build = await agent.launch('s1', 'build');
    expect((await build.run('stty size; echo "[$NO_COLOR]"')).output).toBe('50 160\n[]\n');
  });
});

test('NO_COLOR is inherited from you at a terminal, and not from a script', async ({ world }) => {
  const env = { NO_COLOR: '1' };
  await world.lmx('open', world.dir('api'), { env });
  await world.lmx('launch', 'api:second', { env });
  expect([await noColorIn(world, 'api:shell'), await noColorIn(world, 'api:second')]).toEqual([
    '[]\n',
    '[]\n',
  ]);
  expect(await world.tmux('show-environment', '-g')).not.toContain('NO_COLOR');

  await world.inTerminal([...lmxArgv, 'launch', 'api:mine'], { env }).exited();
  expect(await noColorIn(world, 'api:mine')).toBe('[1]\n');
});

testWith(SSHD)('--size works on a host', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  await box.open();
  await world.lmx('--host', 'box', 'launch', 'api:wide', '--size', '200x50', ...PRINT_SIZE);
  await box.screenShowing('api:wide', /^50 200$/m);
});

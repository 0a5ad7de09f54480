import { connectAgent } from '../test/support/mcp.js';
import { lmxArgv, test } from '../test/support/world.js';
import { interleave, timed } from './support/compare.js';
import { costOf } from './support/cost.js';
import { anotherNode, installTarball } from './support/installed.js';
import { reportRatio } from './support/report.js';
import { expect } from 'vitest';

async function compareWithNode(world, label, [node, lmx]) {
  const floorArgv = [node, '-e', '0'];
  for (let index = 0; index < 10; index++)
    await costOf(world, [node, lmx, 'open', world.dir(`project${index}`)]);
  await world.screenShowing('project0:shell', /\S/);
  const measure = (kind, argv) => async () => (await costOf(world, argv))[kind];
  const ms = await interleave(
    {
      floorProcessor: measure('processor', floorArgv),
      ls: measure('processor', [node, lmx, 'ls']),
      floorClock: measure('clock', floorArgv),
      send: measure('clock', [node, lmx, 'send', 'project0', 'true']),
    },
    60,
  );
  reportRatio(`ls ÷ node -e 0, processor time, ${label}`, ms.ls, ms.floorProcessor, { atMost: 2 });
  reportRatio(`send to a shell ÷ node -e 0, ${label}`, ms.send, ms.floorClock, { atMost: 2.5 });
}

test('ls and send, as built', ({ world }) => compareWithNode(world, process.version, lmxArgv));

test('ls and send, installed from a tarball and run on another Node', async ({ world }) => {
  const node = await anotherNode(world);
  if (!node) return reportRatio('ls and send on another Node', null, null);
  const version = (await world.start([node, '--version'])).stdout.trim();
  await compareWithNode(world, `tarball, ${version}`, [node, await installTarball(world)]);
});

test('run over MCP', async ({ world }) => {
  const shell = await (await connectAgent(world)).launch();
  const run = async () => expect(await shell.run('true')).toMatchObject({ exitCode: 0, exact: true });
  const display = () => timed(() => world.tmux('display', '-p', 'x'));
  const atRest = (measure) => async () => {
    await shell('wait', { status: 'idle' });
    return measure();
  };
  const ms = await interleave({ run: atRest(() => timed(run)), display: atRest(display) }, 100);
  reportRatio('sys_terminal_run of true ÷ tmux display -p', ms.run, ms.display, { atMost: 8 });
});

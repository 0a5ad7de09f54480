import { connectAgent } from '../test/support/mcp.js';
import { lmxArgv, test } from '../test/support/world.js';
import { interleave, timed } from './support/compare.js';
import { costOf, floorArgv } from './support/cost.js';
import { reportRatio } from './support/report.js';
import { expect } from 'vitest';

test('ls and send', async ({ world }) => {
  for (let index = 0; index < 10; index++) await world.open(`project${index}`);
  const measure = (kind, argv) => async () => (await costOf(world, argv))[kind];
  const ms = await interleave(
    {
      floorProcessor: measure('processor', floorArgv),
      ls: measure('processor', [...lmxArgv, 'ls']),
      floorClock: measure('clock', floorArgv),
      send: measure('clock', [...lmxArgv, 'send', 'project0', 'true']),
    },
    60,
  );
  reportRatio('ls, 10 workspaces ÷ node -e 0, processor time', ms.ls, ms.floorProcessor, { atMost: 2 });
  reportRatio('send to a shell ÷ node -e 0', ms.send, ms.floorClock, { atMost: 2.5 });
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
  reportRatio('sys_terminal_run of true ÷ tmux display -p', ms.run, ms.display, { atMost: 15 });
});

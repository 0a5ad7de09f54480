import { existsSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { connectAgent } from '../support/mcp.js';
import { failureOf, test, testWith } from '../support/world.js';

const SLOW = "sh -c 'echo begun; touch ~/begun; exec sleep 600'";
const hasBegun = (world) => expect.poll(() => existsSync(world.path('begun'))).toBe(true);
const signalShell = (signal) => async (world) =>
  process.kill(Number(await world.ask('%0', '#{pane_pid}')), signal);

const endings = {
  'kill-pane': ['terminal_closed', (world) => world.tmux('kill-pane', '-t', '%0')],
  'lmx kill': ['terminal_closed', (world) => world.lmx('kill', 'api', '--yes')],
  'a killed server': ['terminal_closed', (world) => world.killServer()],
  'respawn-pane': ['terminal_replaced', (world) => world.tmux('respawn-pane', '-k', '-t', '%0')],
  SIGHUP: ['terminal_closed', signalShell('SIGHUP')],
  'Ctrl-Z': ['suspended', (world) => world.tmux('send-keys', '-t', '%0', 'C-z')],
};

async function expectFailure(world, name, command = `${SLOW}; true`) {
  const [failure, end] = endings[name];
  await world.open();
  const running = world.cli(['run', 'api', command, '--json']);
  await hasBegun(world);
  await end(world);
  const { status, stdout } = await running;
  expect(JSON.parse(stdout)).toMatchObject({ failure, exitCode: failure === 'suspended' ? 148 : null });
  expect(status).toBe(failure === 'suspended' ? 148 : 125);
}

test.for(Object.keys(endings))('a run fails after %s', (name, { world }) => expectFailure(world, name));

testWith('fish').for(['SIGHUP', 'Ctrl-Z'])('a run in fish fails after %s', (name, { world }) => {
  world.env.SHELL = findProgram('fish', process.env);
  return expectFailure(world, name, SLOW);
});

test.for(['kill-pane', 'respawn-pane', 'SIGHUP', 'Ctrl-Z'])(
  'wait --exit for a command that was sent fails after %s',
  async (name, { world }) => {
    const [failure, end] = endings[name];
    await world.open();
    await world.lmx('send', 'api', `${SLOW}; true`);
    await hasBegun(world);
    // Its repeated calls to tmux show that it has found the terminal.
    world.program('tmux', `echo >>~/looks; exec ${findProgram('tmux', process.env)} "$@"`);
    const waiting = failureOf(world.lmx('wait', 'api', '--exit'));
    await expect.poll(() => world.readFile('looks').length).toBeGreaterThan(2);
    await end(world);
    expect(await waiting).toMatchObject({ failure, status: 1 });
  },
);

test('exit 0 is a success, also where it closes the pane, and a stopped background job is no suspension', async ({
  world,
}) => {
  await world.open();
  expect(await world.lmx('run', 'api', 'sleep 600 & kill -STOP $!')).toMatchObject({ exitCode: 0 });
  expect(await world.lmx('run', 'api', 'kill -KILL $!; wait')).toMatchObject({ exitCode: 0 });
  expect(await world.lmx('run', 'api', 'echo bye; exit 0')).toMatchObject({
    reason: 'terminal_exited',
    exitCode: 0,
  });
});

describe.for(['tmux', 'pty'])('over MCP on %s', (backend) => {
  test('a shell that is killed, replaced or closed is an error, for run and for wait', async ({ world }) => {
    const agent = await connectAgent(world, ['--backend', backend]);
    for (const [command, failure, exitCode] of [
      ['echo so far; kill -HUP $$; sleep 600', 'shell_killed', 129],
      ['echo so far; exec sleep 600', 'shell_replaced', null],
    ]) {
      const shell = await agent.launch(failure);
      const expected = { failure, exitCode, output: expect.stringMatching(/^so far\n/) };
      expect(await failureOf(shell.run(command))).toMatchObject(expected);
      expect(await failureOf(shell('wait', { exit: true }))).toMatchObject(expected);
    }
    const shell = await agent.launch();
    const running = failureOf(shell.run(SLOW));
    await hasBegun(world);
    await shell('close');
    expect(await running).toMatchObject({ code: 'terminal_exited', exitCode: null });
  });
});

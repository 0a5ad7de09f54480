import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { Store } from '../../src/core/store/store.js';
import { test, testWith } from '../support/world.js';

async function shellsOf(world) {
  await world.open();
  const lmx = await world.authority();
  let forks = 0;
  return {
    lmx,
    run: (target, command) => lmx.call('run', { target, command }),
    warningsOfFork: async (target) => (await lmx.call('fork', { target, name: `fork${forks++}` })).warnings,
  };
}

for (const shell of ['bash', 'zsh', 'fish']) {
  testWith(shell)(`a fork of ${shell} warns when the shell could not save its state`, async ({ world }) => {
    world.write('.zshrc');
    const { lmx, run, warningsOfFork } = await shellsOf(world);
    const { terminal } = await lmx.call('launch', { target: 'api:source', program: [shell] });
    const id = await world.ask(terminal.paneId, '#{@lmx_record}');
    const file = `${world.state}/${readdirSync(world.state, { recursive: true }).find((path) => path.includes(id) && path.endsWith('saved.0'))}`;
    expect(await warningsOfFork('api:source')).toEqual([]);

    // The first prompt wrote saved.1, so this is the file that the next change goes to.
    rmSync(file);
    mkdirSync(file);
    await run('api:source', 'cd /');
    expect(await warningsOfFork('api:source')).toEqual([expect.stringContaining('save did not finish')]);
  });
}

test('a fork warns of state that is too large, of a running command and of a replaced shell', async ({
  world,
}) => {
  const { lmx, run, warningsOfFork } = await shellsOf(world);
  await run('api:shell', 'STAGE=old');
  await run('api:shell', 'STAGE=new; printf -v BIG %9000000s');
  expect(await warningsOfFork('api:shell')).toEqual([expect.stringContaining('over 8 MiB')]);

  const becomes = (status) => lmx.call('wait', { target: 'api:fork0', status });
  await lmx.call('send', { target: 'api:fork0', text: 'STAGE=later; cat' });
  await becomes('running');
  expect(await warningsOfFork('api:fork0')).toEqual([expect.stringContaining('a command is running')]);

  await lmx.call('send', { target: 'api:fork1', text: 'exec bash --norc' });
  await world.screenShowing('api:fork1', /bash-\d/);
  expect(await warningsOfFork('api:fork1')).toEqual([expect.stringContaining('does not save')]);

  await world.killServer();
  expect((await world.lmx('restore')).warnings).toEqual([
    expect.stringContaining('shell has an earlier state'),
  ]);
});

test('fork and restart succeed when the save after them fails', async ({ world }) => {
  const { lmx } = await shellsOf(world);
  await lmx.call('launch', { target: 'api:job', program: ['cat'] });
  await lmx.call('signal', { target: 'api:job', signal: 'TERM' });
  await lmx.call('wait', { target: 'api:job', status: 'exited' });
  const store = new Store(world.state, world.socket);
  world.cleanups.push(() => store.close());
  store.run("CREATE TRIGGER refuse BEFORE INSERT ON saved_workspaces BEGIN SELECT RAISE(FAIL, 'no'); END");

  const launched = { outcome: 'launched', warnings: [expect.stringContaining('not saved for restore')] };
  expect(await lmx.call('fork', { target: 'api:shell', name: 'twin' })).toMatchObject(launched);
  expect(await lmx.call('restart', { target: 'api:job' })).toMatchObject(launched);
});

// The same files, opened by leasemux and by the tools that they were written for.
import { readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { processTree, sendSignal } from '../../src/core/system/terminate.js';
import { project, testWith } from '../support/world.js';

function setUp(world, fixture, name) {
  world.write(`api/${name}`, readFileSync(`${project}/test/fixtures/layouts/${fixture}`));
  world.write('api/prepare.sh', '#!/bin/sh\necho "prepared in $PWD" >>~/prepared\n', 0o755);
  world.dir('api/web/src');
  // The tools start login shells, whose /etc/profile may reset PATH.
  world.write('.tmux.conf', 'set -g base-index 1\nset -g pane-base-index 1\nset -g default-command bash\n');
  world.program('note', 'echo "$* in $PWD with $LEVEL" >>~/notes"$TMUX_PANE.${TMUX##*/}"');
}

/** What a server holds, pane by pane. */
async function outcomeOn(world, socket) {
  const format =
    '#{pane_id}|#{session_name}:#{window_index}.#{pane_index} #{window_name} #{pane_current_path} ' +
    '#{window_active}#{pane_active} #{pane_at_top}#{pane_at_bottom}#{pane_at_left}#{pane_at_right} ' +
    '#{main-pane-height}|#{pid},#{s/[$]//:session_id}';
  const { stdout } = await world.start([
    'tmux',
    '-S',
    `${world.root}/${socket}`,
    'list-panes',
    '-a',
    '-F',
    format,
  ]);
  return stdout
    .trim()
    .split('\n')
    .map((row) => {
      const [id, pane, server] = row.split('|');
      return { pane, ran: world.readFile(`notes${id}.${socket},${server}`).split('\n').filter(Boolean) };
    });
}

async function endServer(world, socket) {
  const { stdout } = await world.start(['tmux', '-S', socket, 'display', '-p', '#{pid}']);
  for (const { pid } of stdout ? processTree([Number(stdout)]) : []) sendSignal(pid, 'SIGKILL');
}

async function compare(world, argv, commandCount) {
  const options = { cwd: world.path('api'), env: { CALLER: 'caller' } };
  world.cleanups.push(() => endServer(world, `${world.root}/theirs`));
  const theirs = await world.start(argv, options);
  expect(theirs).toMatchObject({ status: 0 });
  const prepared = world.readFile('prepared');
  await world.lmx('trust', 'api');
  await world.lmx('open', options);

  const ranOn = async (socket) => (await outcomeOn(world, socket)).flatMap(({ ran }) => ran);
  await expect.poll(() => ranOn('theirs')).toHaveLength(commandCount);
  await vi.waitFor(
    async () => expect(await outcomeOn(world, 'socket')).toEqual(await outcomeOn(world, 'theirs')),
    { timeout: 60_000, interval: 200 },
  );
  expect(prepared).toMatch(/^prepared in .*api\n/);
  expect(world.readFile('prepared')).toBe(prepared.repeat(2));
}

testWith('tmuxp')('a tmuxp file gives what tmuxp gives', async ({ world }) => {
  setUp(world, 'tmuxp.yaml', '.tmuxp.yaml');
  await compare(world, ['tmuxp', 'load', '-d', '-S', `${world.root}/theirs`, '.tmuxp.yaml'], 18);
});

testWith('tmuxinator')('a tmuxinator file gives what tmuxinator gives', async ({ world }) => {
  setUp(world, 'tmuxinator.yml', '.tmuxinator.yml');
  world.write(
    'api/.tmuxinator.yml',
    `socket_path: ${world.root}/theirs\n${world.readFile('api/.tmuxinator.yml')}`,
  );
  await compare(world, ['tmuxinator', 'start', '--no-attach', '-p', '.tmuxinator.yml'], 18);
});

import { readdirSync, rmSync, statSync } from 'node:fs';
import { expect } from 'vitest';
import { shellLine } from '../src/core/format/text.js';
import { lmxArgv, test, World } from '../test/support/world.js';
import { interleave } from './support/compare.js';
import { costOf, floorArgv } from './support/cost.js';
import { ifInstalled, offline } from './support/peers.js';
import { reportRatio } from './support/report.js';

const windows = { edit: ['a'], serve: ['b', 'c'], logs: ['d', 'e', 'f'] };
const entries = Object.entries(windows).map(([name, panes]) => [
  name,
  panes.map((pane) => `: >~/ran/${pane}`),
]);
const tmuxpFile = {
  session_name: 'api',
  windows: entries.map(([name, panes]) => ({ window_name: name, panes })),
};
const tmuxinatorFile = ({ socket }) => ({
  name: 'api',
  socket_path: socket,
  windows: entries.map(([name, panes]) => ({ [name]: { panes } })),
});

/** One tmux call that types ahead of the prompts, after an empty Node. Nothing that runs on Node can be faster. */
function bareArgv({ socket }) {
  const commands = entries.flatMap(([, panes], window) =>
    panes.flatMap((line, pane) => [
      ...(pane > 0 ? ['split-window', '-t'] : window > 0 ? ['new-window', '-t'] : ['new', '-ds']),
      ...[window + pane > 0 ? 'api:' : 'api', ';', 'send-keys', '-t', 'api:', line, 'Enter', ';'],
    ]),
  );
  return ['sh', '-c', `${shellLine(floorArgv)} && exec "$@"`, 'sh', 'tmux', '-S', socket, ...commands];
}

/** Times a tool until every pane's command has run. Each has a new home and a running server of its own. */
async function contender(owner, argvIn, preferences = {}) {
  const world = new World();
  owner.cleanups.push(() => world.close());
  world.write('.config/leasemux/config.json', JSON.stringify(preferences));
  world.write('api/layout.yaml', JSON.stringify(tmuxpFile));
  world.write('api/tmuxinator.yml', JSON.stringify(tmuxinatorFile(world)));
  await world.tmux('new-session', '-d', '-s', 'other');
  // tmux's hook would save two seconds after an open, during another contender's turn.
  await world.tmux('set', '-s', '@lmx_save_pending', '1');
  return async () => {
    rmSync(world.path('ran'), { recursive: true, force: true });
    const folder = world.dir('ran');
    const startedAt = Date.now();
    await costOf(world, offline(argvIn(world)), { cwd: world.path('api') });
    await expect.poll(() => readdirSync(folder).join('')).toBe('abcdef');
    const lastRanAt = Math.max(...readdirSync(folder).map((name) => statSync(`${folder}/${name}`).mtimeMs));
    await world.lmx('kill', 'api', '--yes');
    return lastRanAt - startedAt;
  };
}

test('open', async ({ world }) => {
  const open = () => [...lmxArgv, 'open', '-d', '--layout', 'layout.yaml'];
  const ms = await interleave(
    {
      lmx: await contender(world, open),
      unsaved: await contender(world, open, { shell_state: false }),
      bare: await contender(world, bareArgv),
      tmuxp: await ifInstalled('tmuxp', (path) =>
        contender(world, ({ socket }) => [path, 'load', '-d', '-S', socket, 'layout.yaml']),
      ),
      tmuxinator: await ifInstalled('tmuxinator', (path) =>
        contender(world, () => [path, 'start', '--no-attach', '-p', 'tmuxinator.yml']),
      ),
    },
    15,
  );
  const peers = [ms.tmuxp, ms.tmuxinator].filter((time) => time !== null);
  const faster = peers.length > 0 ? Math.min(...peers) : null;
  reportRatio('the faster peer ÷ open, until 6 commands have run', faster, ms.lmx, { atLeast: 2 });
  reportRatio('the faster peer ÷ bare tmux and node -e 0, the limit', faster, ms.bare);
  reportRatio('tmuxp ÷ open', ms.tmuxp, ms.lmx);
  reportRatio('tmuxinator ÷ open', ms.tmuxinator, ms.lmx);
  reportRatio('the faster peer ÷ open with shell_state off', faster, ms.unsaved);
});

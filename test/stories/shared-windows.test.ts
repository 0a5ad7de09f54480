import { expect } from 'vitest';
import { connect } from '../../src/core/store/sqlite.js';
import { isAlive, test } from '../support/world.js';

const sharing = {
  'a grouped session': (world) => world.tmux('new-session', '-d', '-t', 'api', '-s', 'view'),
  'a linked window': async (world) => {
    await world.tmux('new-session', '-d', '-s', 'view');
    await world.tmux('link-window', '-s', '=api:0', '-t', '=view:5');
  },
};

function savedPanes(world) {
  const store = connect(`${world.state}/leasemux.db`);
  store.exec('PRAGMA busy_timeout = 10000');
  const [{ details }] = store.prepare('SELECT details FROM saved_workspaces').all();
  store.close();
  return JSON.parse(details).windows.flatMap(({ panes }) => panes).length;
}

test.for(Object.keys(sharing))('a split that is made in %s is saved', async (kind, { world }) => {
  await world.open();
  await sharing[kind](world);
  // No save of an earlier change may pick up the split.
  await expect.poll(() => world.ask('%0', '#{@lmx_save_pending}')).toBe('');
  await world.tmux('split-window', '-t', '=view:');
  expect(await world.ask('%0', '#{@lmx_save_pending}')).toBe('1');
  await expect.poll(() => savedPanes(world)).toBe(2);
});

test('a window that is linked twice into a workspace is saved once', async ({ world }) => {
  await world.open();
  await world.tmux('link-window', '-s', '=api:0', '-t', '=api:5');
  await world.lmx('save');
  expect(savedPanes(world)).toBe(1);
});

test.for([
  ['a grouped session', ['shell', 'dev']],
  ['a linked window', ['shell']],
])('kill says what lives on in %s', async ([kind, names], { world }) => {
  await world.open();
  await world.lmx('launch', 'api:dev', '--', 'cat');
  const pid = await world.ask('%1', '#{pane_pid}');
  await sharing[kind](world);
  const { shared, warnings } = await world.lmx('kill', 'api', '--yes');
  expect(shared).toEqual(
    names.map((name, at) => ({ terminal: `api:${name}`, paneId: `%${at}`, sessions: ['view'] })),
  );
  expect(warnings).toEqual([expect.stringMatching(/view: api:shell.*lmx kill %0/)]);
  expect(isAlive(pid)).toBe(names.includes('dev'));
  expect(await world.lmx('kill', '%0', '--yes')).toEqual({ outcome: 'closed' });
});

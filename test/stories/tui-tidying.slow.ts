import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { SSHD, startSshd } from '../support/sshd.js';
import { project, test, testWith } from '../support/world.js';

const [SEARCH, ATTACH_THERE] = ['\x06', '\x0f'];
const namesIn = async (world) =>
  (await world.lmx('ls')).workspaces.flatMap(({ terminals }) => terminals.map(({ address }) => address));

/** A terminal that has printed the text, and many lines since. */
async function withBuried(world, text) {
  const script = 'seq 100; echo "$0"; seq -f line%g 400; exec cat';
  const { terminal } = await world.lmx('launch', 'api:log', '--', 'sh', '-c', script, text);
  await world.screenShowing('api:log', 'line400');
  return terminal;
}

test('the search jumps to a line of the scrollback, and attaches there', async ({ world }) => {
  await world.open();
  const { paneId } = await withBuried(world, `${'padding '.repeat(30)}the needle-1`);
  const tui = await world.openTui();
  tui.press(SEARCH, 'needle-\\d');
  await tui.sees('Nothing matches');
  tui.press('\x12');
  await tui.sees(/1 match[^]*❯ api:log +screen +….*the needle-1/);
  await world.lmx('send', 'api:log', 'later');
  tui.press('Enter');
  await tui.sees(/paused[^]*❯ +● log[^]*│ 100 [^]*needle-1[^]*│ line1 /);
  expect(await world.ask(paneId, '#{pane_in_mode}')).toBe('0');

  tui.press(SEARCH, 'Up', ATTACH_THERE);
  await tui.sees(/needle-1[^]*\[api\]/);
  expect(await world.ask(paneId, '#{pane_in_mode}')).toBe('1');
});

test("the search opens an agent's transcript at the match, and x dismisses its Inbox item", async ({
  world,
}) => {
  symlinkSync(`${project}/test/support/recording-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  await world.open();
  await world.lmx('launch', 'api:claude', '--agent', 'claude');
  await world.lmx('wait', 'api:claude', '--status', 'idle');
  await world.lmx('send', 'api:claude', 'pelican');
  await world.lmx('wait', 'api:claude', '--status', 'done');
  const tui = await world.openTui();
  tui.press(SEARCH, '1234 pelican');
  await tui.sees(/❯ api:claude +transcript +1234 pelican/);
  tui.press('Enter');
  await tui.sees(/transcript[^]*1230 pelican[^]*1240 pelican/);
  tui.press('Esc');
  await tui.sees(/❯ +✓ claude/);
  tui.press('3', 'x');
  await tui.sees('Nothing needs you');
});

test('R renames, d kills the marked terminals, and the palette prunes and restores', async ({ world }) => {
  await world.open('web');
  await world.killServer();
  await world.open();
  for (const name of ['one', 'two', 'three']) await world.lmx('launch', `api:${name}`, '--', 'cat');
  const tui = await world.openTui();
  tui.press('/', 'one', 'Enter', 'Esc', 'R', 'two', 'Enter');
  await tui.sees(/✗.*two[^]*Rename api:one to: two/);
  tui.press('\x15', 'first', 'Enter');
  await tui.sees(/❯ +● first/);

  tui.press(' ', 'j', ' ', 'd');
  await tui.sees(/api:first \(running cat\).*\n.*api:two \(running cat\)[^]*Kill 2 marked terminals\?/);
  tui.press('y');
  await expect.poll(() => namesIn(world)).toEqual(['api:shell', 'api:three']);

  tui.press(':', 'restore', 'Enter');
  await tui.sees('Restore 1 workspace');
  tui.press('y');
  await tui.sees('Restored 1 workspace');
  await world.killServer();
  await tui.sees(/web +stopped/);
  tui.press(':', 'prune', 'Enter');
  await tui.sees('web (stopped workspace)');
  tui.press('y');
  await tui.sees('No workspaces yet');
});

testWith(SSHD)(
  'search, rename and prune work on a host, and the search names one that is down',
  async ({ world }) => {
    const box = await (await startSshd(world))('box');
    await box.open();
    await withBuried(box, 'far-needle');
    const tui = await world.openTui();
    await tui.sees(/● log/);
    tui.press(SEARCH, 'far-needle');
    await tui.sees(/1 match[^]*❯ box\/api:log/);
    tui.press('Enter');
    await tui.sees(/paused[^]*│ far-needle/);
    tui.press('R', 'build', 'Enter');
    await expect.poll(() => namesIn(box)).toContain('api:build');
    await tui.sees(/❯ +● build/);
    tui.press(':', 'prune', 'Enter');
    await tui.sees('There is nothing to prune on box');

    box.relay.isDown = true;
    box.relay.cut();
    await tui.sees('unreachable');
    tui.press(SEARCH, 'far-needle');
    await tui.sees('box was not searched');
  },
);

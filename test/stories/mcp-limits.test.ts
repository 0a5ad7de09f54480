import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { codeOf, failureOf, test } from '../support/world.js';

const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));
const LONG = `seq -f '"line" %g' 3000; (exit 3)`;

test("a coding agent's replies fit its limit, and their cursors give the rest", async ({ world }) => {
  const shell = await (await connectAgent(world, [], { name: 'claude-code' })).launch();
  const ran = await shell.run(LONG);
  expect(JSON.stringify(ran)).toMatch(/^\{"exitCode":3,.*3000\\n"\}$/);
  const pages = [await shell('read', { cursor: ran.cursor })];
  while (pages.at(-1).cursor) pages.push(await shell('read', { cursor: pages.at(-1).cursor }));
  const whole = Array.from({ length: 3000 }, (_, index) => `"line" ${index + 1}\n`).join('');
  expect(pages.map(({ screen }) => screen).join('')).toBe(whole.slice(Number(ran.cursor.split(':')[1])));

  const others = [await shell('wait', { exit: true }), await shell('read', { scrollback: 2000 })];
  expect(others).toMatchObject([{ truncated: true }, { truncated: true }]);
  const { error, hint } = await failureOf(shell('read', { ['x'.repeat(50_000)]: 1 }));
  expect(error).toMatch(/\[\.\.\. cut\]$/);
  for (const reply of [ran, ...pages, ...others, { error, hint }])
    expect(bytesOf(reply)).toBeLessThanOrEqual(10_000);
});

test('the agent in the hosting pane sets the limit too, and --max-reply overrides it', async ({ world }) => {
  await world.open();
  const claude = world.program('claude', 'sleep 600');
  const { terminal } = await world.lmx('launch', 'api:host', '--', claude);
  const env = { TMUX: `${world.socket},1,0`, TMUX_PANE: terminal.paneId };
  const isCut = async (...args) =>
    (await (await (await connectAgent(world, ...args)).launch()).run(LONG)).truncated;
  expect(await isCut(['--as', 'a'], { env })).toBe(true);
  expect(await isCut(['--as', 'b', '--max-reply', '100KB'], { env, name: 'codex-mcp-client' })).toBe(false);
  expect((await world.cli(['mcp', '--max-reply', 'lots'])).status).toBe(2);

  for (const name of ['c', 'd', 'e', 'f', 'g', 'h']) await world.tmux('new-window', '-d', '-n', name, 'cat');
  const small = await connectAgent(world, ['--scope', 'workspace', '--max-reply', '2000']);
  const pages = [await small.call('list')];
  while (pages.at(-1).cursor) pages.push(await small.call('list', { cursor: pages.at(-1).cursor }));
  expect(Math.max(...pages.map(bytesOf))).toBeLessThanOrEqual(2000);
  expect(new Set(pages.flatMap(({ terminals }) => terminals.map(({ address }) => address))).size).toBe(10);
});

test('after a suspend a server acquires its lease again before it writes, unless another has it', async ({
  world,
}) => {
  // The file moves the server's clock, as a sleep of the machine does.
  const clock = world.write(
    'clock.cjs',
    `const { now } = Date, { existsSync } = require('fs');
     Date.now = () => now() + (existsSync(${JSON.stringify(world.path('slept'))}) ? 60_000 : 0);`,
  );
  await world.open();
  const agent = await connectAgent(world, ['--as', 'bot'], { env: { NODE_OPTIONS: `--require ${clock}` } });
  const [free, taken] = [await agent.launch('free'), await agent.launch('taken')];
  await world.lmx('lease', 'release', taken.launched.address);
  await world.as('other')('lease', 'acquire', taken.launched.address, '--ttl', '1h');
  world.write('slept');

  await free('send', { text: 'true' });
  expect((await world.lease(free.launched.address)).holder).toBe('bot');
  expect((await world.events(free.launched.address)).map(({ action }) => action).slice(-3)).toEqual([
    'expire',
    'acquire',
    'send',
  ]);
  expect(await codeOf(taken('send', { text: 'true' }))).toBe('lease_held');
});

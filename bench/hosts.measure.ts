// What an idle TUI costs with ten hosts, against none, for docs/performance.md.
import { setTimeout as pause } from 'node:timers/promises';
import { startSshd } from '../test/support/sshd.js';
import { test } from '../test/support/world.js';
import { shareOfCore } from './support/processor-time.js';
import { reportRatio } from './support/report.js';

const HOSTS = 10;
const SETTLE_MS = 10_000;
const SPAN_MS = 20_000;

test('the idle TUI', async ({ world }) => {
  await world.open();
  const alone = await world.openTui({ rows: 40 });
  await alone.sees('shell');
  await pause(SETTLE_MS);
  const without = await shareOfCore([alone.pid], SPAN_MS);
  alone.kill();

  const addHost = await startSshd(world);
  const hosts = [];
  for (let index = 0; index < HOSTS; index++) hosts.push(await addHost(`host${index}`));
  await Promise.all(hosts.map((host, index) => host.open(`project${index}`)));
  const tui = await world.openTui({ rows: 40 });
  for (const index of hosts.keys()) await tui.sees(`▾ project${index}`);
  await pause(SETTLE_MS);
  const withHosts = await shareOfCore([tui.pid], SPAN_MS);

  const connections = hosts.reduce((sum, { relay }) => sum + relay.connections, 0);
  reportRatio(`Idle TUI, ${HOSTS} hosts over ${connections} connections ÷ none`, withHosts, without, {
    unit: '%',
  });
});

// What an idle TUI costs with ten hosts, against none, for docs/performance.md.
import { setTimeout as pause } from 'node:timers/promises';
import { startSshd } from '../test/support/sshd.js';
import { test } from '../test/support/world.js';
import { processorMs } from './support/processor-time.js';

const HOSTS = 10;
const SPAN_MS = 10_000;

async function shareOfCore(pids) {
  const total = () => pids.reduce((sum, pid) => sum + processorMs(pid), 0);
  const before = total();
  await pause(SPAN_MS);
  return (100 * (total() - before)) / SPAN_MS;
}

test('the idle TUI', async ({ world }) => {
  await world.open();
  const alone = await world.openTui({ rows: 40 });
  await alone.sees('shell');
  const without = await shareOfCore([alone.pid]);
  alone.kill();

  const addHost = await startSshd(world);
  const hosts = [];
  for (let index = 0; index < HOSTS; index++) hosts.push(await addHost(`host${index}`));
  await Promise.all(hosts.map((host, index) => host.open(`project${index}`)));
  const tui = await world.openTui({ rows: 40 });
  for (const index of hosts.keys()) await tui.sees(`▾ project${index}`);
  const withHosts = await shareOfCore([tui.pid]);

  const connections = hosts.reduce((sum, { relay }) => sum + relay.connections, 0);
  console.log(
    `no hosts ${without.toFixed(1)}% of a core; ${HOSTS} hosts ${withHosts.toFixed(1)}%, ${(withHosts / without).toFixed(2)}×, over ${connections} connections`,
  );
});

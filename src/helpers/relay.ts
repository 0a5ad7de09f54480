// Runs inside a sandbox, and ends with it. Connects its loopback to the sidecar's sockets, and returns once that is
// ready. Usage: relay CONFIG-JSON
import { messageOf } from '../core/errors.js';
import { createLocalRelay, createRelay, forwardPorts } from '../core/profiles/network/relay.js';
import { RELAY_PORT, type RelayConfig } from '../core/profiles/network/relay-protocol.js';
import { runAsDaemon } from '../core/system/daemon.js';
import { listen } from '../core/system/sockets.js';

const { sockets, ports, localPorts } = JSON.parse(process.argv[2] ?? '') as RelayConfig;

runAsDaemon('lmx-relay', async () => {
  process.chdir(sockets);
  await listen(createRelay(), { host: '127.0.0.1', port: RELAY_PORT });
  for (const port of localPorts) await listen(createLocalRelay(port), { host: '127.0.0.1', port });
  if (ports.length > 0) forwardPorts(ports);
}).catch((error: unknown) => {
  process.stderr.write(
    `leasemux: the sandbox's relay did not start: ${messageOf(error)}. Launch the terminal again.\n`,
  );
  process.exitCode = 1;
});

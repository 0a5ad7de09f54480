// Serves a sandbox from outside until its terminal ends: the proxy, forwarded ports, and services such as the MCP
// relay. Returns once they are ready. Usage: sidecar CONFIG PID
import { readFileSync, rmSync } from 'node:fs';
import { formatDestination } from '../core/config/host-entry.js';
import { messageOf, systemCodeOf } from '../core/errors.js';
import { resolveName } from '../core/profiles/network/admission.js';
import { HostApprovals } from '../core/profiles/network/host-approvals.js';
import { judgeBy } from '../core/profiles/network/host-list.js';
import { createPortForwarder } from '../core/profiles/network/port-forwarder.js';
import { createProxy } from '../core/profiles/network/proxy.js';
import { refusalCause } from '../core/profiles/network/refusal.js';
import { PORTS_SOCKET, PROXY_SOCKET } from '../core/profiles/network/relay-protocol.js';
import { proxyVariables } from '../core/profiles/network/variables.js';
import { watchAgentFiles } from '../core/profiles/sandbox/agent-files.js';
import { sidecarJournal } from '../core/profiles/sidecar-journal.js';
import type { SidecarConfig } from '../core/profiles/sidecar.js';
import { recordedAddress } from '../core/store/recorded-statuses.js';
import { Store } from '../core/store/store.js';
import { runAsDaemon } from '../core/system/daemon.js';
import { createService } from '../core/system/socket-service.js';
import { listen } from '../core/system/sockets.js';
import { sendSignal } from '../core/system/terminate.js';

const CHECK_INTERVAL_MS = 250;

const [configPath = '', pid] = process.argv.slice(2);

function guardAgentFiles(store: Store, { requester, agentFiles }: SidecarConfig): void {
  if (!agentFiles) return;
  const journal = sidecarJournal(store, requester);
  const stop = watchAgentFiles(agentFiles, (action, detail) =>
    journal({ action, outcome: action === 'quarantine' ? 'not_allowed' : 'failed', detail }),
  );
  process.on('exit', stop);
}

async function serveNetwork(store: Store, { requester, lists, ports }: SidecarConfig): Promise<void> {
  const approvals = new HostApprovals(store, requester);
  const journal = sidecarJournal(store, requester);
  let hasAsked = false;
  process.on('exit', () => hasAsked && approvals.withdraw());
  const proxy = createProxy({
    judge: judgeBy(lists),
    resolve: resolveName,
    ask(destination, signal) {
      hasAsked = true;
      return approvals.ask(destination, signal);
    },
    onRefusal: (destination, refusal) =>
      journal({
        action: 'connect',
        outcome: refusal.reason === 'pending' ? 'approval_required' : 'not_allowed',
        detail: `${formatDestination(destination)}: ${refusalCause(destination, refusal)}`,
      }),
  });
  const forwarder = createPortForwarder(ports, (port, error) =>
    journal({
      action: 'forward',
      outcome: 'failed',
      detail: `port ${port}: ${systemCodeOf(error) ?? error.message}`,
    }),
  );
  await Promise.all([listen(proxy, { path: PROXY_SOCKET }), listen(forwarder, { path: PORTS_SOCKET })]);
}

async function start(): Promise<void> {
  const config = JSON.parse(readFileSync(configPath, 'utf8')) as SidecarConfig;
  // It may contain the password of the user's proxy.
  rmSync(configPath);
  for (const name of proxyVariables) delete process.env[name];
  Object.assign(process.env, config.upstream);
  process.chdir(config.sockets);

  const ended = new AbortController();
  process.on('exit', () => ended.abort());
  for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
  setInterval(() => sendSignal(Number(pid), 0) || process.exit(), CHECK_INTERVAL_MS);
  const store = new Store(config.store.folder, config.store.server);
  const requester = {
    ...config.requester,
    // The terminal may have been renamed since its launch.
    get terminal() {
      return recordedAddress(store, Number(pid)) ?? config.requester.terminal;
    },
  };
  guardAgentFiles(store, { ...config, requester });
  if (config.lists.length > 0) await serveNetwork(store, { ...config, requester });
  for (const service of config.services)
    await listen(createService(service, ended.signal), { path: service.socket });
}

runAsDaemon('lmx-sidecar', start).catch((error: unknown) => {
  process.stderr.write(
    `leasemux: the sandbox's proxy did not start: ${messageOf(error)}. Launch the terminal again.\n`,
  );
  process.exitCode = 1;
});

// The sandbox's side of the network. It only copies bytes: every decision is made outside, so replacing it gains
// nothing. Socket paths are relative to the current directory.
import { request } from 'node:http';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { readIfPossible } from '../../system/files.js';
import { connectToAny, splice } from '../../system/sockets.js';
import { errorResponse } from './error-response.js';
import { formatRelayMessage, PORTS_SOCKET, PROXY_SOCKET, type RelayMessage } from './relay-protocol.js';

const SCAN_INTERVAL_MS = 250;
const STOPPED =
  "leasemux has closed this terminal's network, because its proxy stopped. The user can end the terminal and launch it again.";

export function createRelay(): Server {
  return createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const refuse = () => client.resume().end(errorResponse(502, STOPPED));
    client.on('error', () => undefined);
    const proxy = connect({ path: PROXY_SOCKET, allowHalfOpen: true }).once('error', refuse);
    proxy.once('connect', () => splice(client, proxy.off('error', refuse)));
  });
}

/** Takes each client to `port` on the host's loopback, if the proxy allows it. */
export function createLocalRelay(port: number): Server {
  return createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    client.on('error', () => undefined);
    request({ socketPath: PROXY_SOCKET, method: 'CONNECT', path: `127.0.0.1:${port}`, agent: false })
      .on('connect', ({ statusCode }, proxy, head) => {
        if (statusCode !== 200) proxy.destroy();
        else Object.assign(proxy, { allowHalfOpen: true }).unshift(head);
        splice(client, proxy);
      })
      .on('error', () => client.destroy())
      .end();
  });
}

/** The ports with a listener in this network namespace. */
function listeningPorts(): number[] {
  const table = ['tcp', 'tcp6'].map((name) => readIfPossible(`/proc/net/${name}`) ?? '').join('\n');
  return [...table.matchAll(/^ *\d+: \w+:(\w+) \w+:\w+ 0A /gm)].map(([, port = '']) => parseInt(port, 16));
}

function send(message: RelayMessage): Socket {
  const socket = connect({ path: PORTS_SOCKET, allowHalfOpen: message.kind === 'accept' });
  socket.on('error', () => undefined).write(formatRelayMessage(message));
  return socket;
}

function accept(port: number): void {
  const client = send({ kind: 'accept', port });
  connectToAny(['127.0.0.1', '::1'], port).then(
    (server) => splice(client, server),
    () => client.resume().end(),
  );
}

/** Keeps each of `ports` forwarded while a program listens on it. */
export function forwardPorts(ports: readonly number[]): void {
  const forwarded = new Map<number, Socket>();
  const forward = (port: number) =>
    send({ kind: 'listen', port })
      .on('data', (clients: Buffer) => clients.forEach(() => accept(port)))
      .on('close', () => forwarded.delete(port));
  setInterval(() => {
    const listening = listeningPorts();
    for (const port of ports) {
      if (!listening.includes(port)) forwarded.get(port)?.destroy();
      else if (!forwarded.has(port)) forwarded.set(port, forward(port));
    }
  }, SCAN_INTERVAL_MS);
}

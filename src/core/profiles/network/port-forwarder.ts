// The host's side of forwarded ports. A workspace's terminals share its ports, so one is held only while a program
// in this sandbox listens on it.
import { createServer, type Server, type Socket } from 'node:net';
import { limits } from '../../limits.js';
import { readLine, splice } from '../../system/sockets.js';
import { MAX_MESSAGE_BYTES, parseRelayMessage } from './relay-protocol.js';

export function createPortForwarder(
  ports: readonly number[],
  onFailure: (port: number, error: Error) => void,
): Server {
  const waiting = new Map<number, Set<Socket>>();

  function listen(port: number, relay: Socket): void {
    const clients = new Set<Socket>();
    const server = createServer({ allowHalfOpen: true }, (client) => {
      clients.add(client.on('error', () => undefined).on('close', () => clients.delete(client)));
      relay.write('.');
    });
    server.maxConnections = limits.proxyConnections;
    server.on('error', (error) => {
      onFailure(port, error);
      relay.destroy();
    });
    waiting.set(port, clients);
    const closed = new AbortController();
    relay.on('end', () => relay.destroy()).resume();
    relay.on('close', () => {
      closed.abort();
      waiting.delete(port);
      for (const client of clients) client.destroy();
    });
    server.listen({ host: '127.0.0.1', port, signal: closed.signal });
  }

  function accept(port: number, relay: Socket): void {
    const [client] = waiting.get(port) ?? [];
    if (!client) return void relay.destroy();
    waiting.get(port)?.delete(client);
    splice(client, relay);
  }

  async function serve(relay: Socket): Promise<void> {
    relay.on('error', () => undefined);
    const message = parseRelayMessage(await readLine(relay, MAX_MESSAGE_BYTES), ports);
    if (message?.kind === 'accept') accept(message.port, relay);
    else if (message && !relay.destroyed && !waiting.has(message.port)) listen(message.port, relay);
    else relay.destroy();
  }

  const server = createServer({ allowHalfOpen: true }, (relay) => void serve(relay));
  server.maxConnections = limits.proxyConnections;
  return server;
}

// What the relay inside a sandbox and the sidecar outside it agree on. Every connection is made from the inside,
// so the outside never opens a path that the sandbox could have replaced.

/** The proxy's port on the sandbox's own loopback. It is above Linux's range of ephemeral ports. */
export const RELAY_PORT = 61080;

export const PROXY_SOCKET = 'proxy.sock';
export const PORTS_SOCKET = 'ports.sock';

export interface RelayConfig {
  /** The directory of the sidecar's sockets. */
  sockets: string;
  /** Ports of the sandbox that are forwarded from the host's loopback. */
  ports: readonly number[];
  /** Ports of the host's 127.0.0.1 that the relay also offers on the sandbox's, through the proxy. */
  localPorts: readonly number[];
}

/**
 * The first line of a connection to PORTS_SOCKET.
 * - `listen`: the host listens on the port while this connection is open, and sends one byte for each client.
 * - `accept`: the rest of this connection is joined to the client that has waited longest.
 */
export interface RelayMessage {
  kind: 'listen' | 'accept';
  port: number;
}

export const MAX_MESSAGE_BYTES = 16;

export const formatRelayMessage = ({ kind, port }: RelayMessage) => `${kind} ${port}\n`;

/** The sandbox may send anything, so only the workspace's own `ports` are accepted. */
export function parseRelayMessage(line: string, ports: readonly number[]): RelayMessage | undefined {
  return ports
    .flatMap((port) => (['listen', 'accept'] as const).map((kind) => ({ kind, port })))
    .find((message) => formatRelayMessage(message) === line);
}

// Servers on loopback, for the tests of the sandbox's network.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/** Listens until the test ends, and returns the port. */
export async function serve(server, host = '127.0.0.1') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A web server that answers "hello" and the request's body, and keeps its requests. */
export async function webServer(host = '127.0.0.1') {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    response.write('hello');
    request.pipe(response);
  });
  const port = await serve(server, host);
  return { server, port, requests, address: `${host}:${port}` };
}

/** Sends the bytes, and returns all that comes back until the other side closes. */
export function exchange(port, bytes, { end = false } = {}) {
  const socket = connect(port, '127.0.0.1');
  let received = '';
  socket.on('data', (data) => (received += data.toString('latin1'))).on('error', () => {});
  socket[end ? 'end' : 'write'](bytes);
  return new Promise((resolve) => socket.on('close', () => resolve(received)));
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

// The HTTP and CONNECT proxy that is a sandbox's only way out. It never opens TLS.
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as httpRequest,
  type Server,
  type ServerResponse,
} from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { type Destination, formatDestination, parseDestination } from '../../config/host-entry.js';
import { messageOf, systemCodeOf } from '../../errors.js';
import { limits } from '../../limits.js';
import { connectToAny, splice } from '../../system/sockets.js';
import { admit, type Route, type Rules } from './admission.js';
import { errorResponse } from './error-response.js';
import { type Refusal, refusalMessage } from './refusal.js';
import { requestThrough, tunnelThrough } from './upstream.js';

export interface ProxyOptions extends Rules {
  onRefusal(destination: Destination, refusal: Refusal): void;
}

class ProxyError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const badRequest = () =>
  new ProxyError(
    400,
    'leasemux cannot read this proxy request. Use CONNECT HOST:PORT, or a full http:// URL.',
  );

function asProxyError(error: unknown, destination: Destination): ProxyError {
  if (error instanceof ProxyError) return error;
  // A status line takes only printable ASCII.
  const cause = (systemCodeOf(error) ?? messageOf(error)).replace(/[^ -~]+/g, ' ');
  return new ProxyError(502, `leasemux could not connect to ${formatDestination(destination)}: ${cause}.`);
}

/** The destination and the path of a request such as `GET http://example.com/a`. The path is passed on unchanged. */
export function parseTarget(target: string) {
  const [, authority = '', rest = ''] = /^http:\/\/([^/?#]+)(.*)$/is.exec(target) ?? [];
  const destination = parseDestination(authority, 80);
  return destination && { destination, path: rest.startsWith('/') ? rest : `/${rest}` };
}

// Transfer-Encoding stays: Node frames the body again by that header.
const hopByHop = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;

const endToEnd = (headers: IncomingHttpHeaders) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !hopByHop.test(name)));

async function routeTo(
  options: ProxyOptions,
  destination: Destination,
  scheme: 'http' | 'https',
  signal: AbortSignal,
): Promise<Route> {
  const decision = await admit(options, destination, scheme, signal);
  if (!('reason' in decision)) return decision;
  options.onRefusal(destination, decision);
  throw new ProxyError(403, refusalMessage(destination, decision));
}

async function tunnel(options: ProxyOptions, target: string, client: Duplex, head: Buffer): Promise<void> {
  const gone = new AbortController();
  for (const event of ['error', 'end']) client.on(event, () => gone.abort());
  const fail = ({ status, message }: ProxyError) =>
    void client.resume().end(errorResponse(status, message), () => client.destroy());
  const destination = parseDestination(target);
  if (!destination) return fail(badRequest());
  try {
    const route = await routeTo(options, destination, 'https', gone.signal);
    const server = await ('upstream' in route
      ? tunnelThrough(route.upstream, destination)
      : connectToAny(route.addresses, destination.port));
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    server.write(head);
    splice(client, server);
  } catch (error) {
    fail(asProxyError(error, destination));
  }
}

async function forward(
  options: ProxyOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const gone = new AbortController();
  response.on('close', () => gone.abort());
  const fail = ({ status, message }: ProxyError) => {
    if (response.headersSent) response.destroy();
    else response.writeHead(status, message, { 'content-type': 'text/plain' }).end(`${message}\n`);
  };
  const target = parseTarget(request.url ?? '');
  if (!target) return fail(badRequest());
  const { destination, path } = target;
  try {
    const route = await routeTo(options, destination, 'http', gone.signal);
    // The client's own Host header could name another site at the same address.
    const host = formatDestination(destination).replace(/:80$/, '');
    const common = {
      method: request.method,
      headers: { ...endToEnd(request.headers), host },
      signal: gone.signal,
    };
    const send = async () => {
      if ('upstream' in route)
        return requestThrough(route.upstream, { ...common, path: `http://${host}${path}` });
      const socket = await connectToAny(route.addresses, destination.port);
      return httpRequest({ ...common, path, createConnection: () => socket });
    };
    const outgoing = await send();
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on('response', resolve).on('error', reject);
      outgoing.on('close', () => reject(new Error('it closed the connection')));
      request.pipe(outgoing);
    });
    const headers = endToEnd(answer.headers);
    // An HTTP/1.0 client cannot read chunks, so Node chooses the framing of the response.
    delete headers['transfer-encoding'];
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, headers), () => undefined);
  } catch (error) {
    fail(asProxyError(error, destination));
  }
}

export function createProxy(options: ProxyOptions): Server {
  // A large upload may take longer than Node's default timeout.
  const server = createServer({
    maxHeaderSize: limits.proxyHeaderBytes,
    requestTimeout: 0,
    requireHostHeader: false,
  });
  server.maxConnections = limits.proxyConnections;
  return server
    .on('request', (request, response) => void forward(options, request, response))
    .on('connect', ({ url = '' }, client, head) => void tunnel(options, url, client, head));
}

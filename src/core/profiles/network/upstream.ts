// The user's own proxy, from this process's http_proxy, https_proxy, all_proxy and no_proxy.
import { type ClientRequest, request as httpRequest, type RequestOptions } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { getProxyForUrl } from 'proxy-from-env';
import { type Destination, formatDestination } from '../../config/host-entry.js';

export function upstreamFor(scheme: 'http' | 'https', destination: Destination): URL | undefined {
  const text = getProxyForUrl(`${scheme}://${formatDestination(destination)}`);
  if (!text) return undefined;
  // The message leaves out the value, which may contain a password.
  if (!/^https?:/i.test(text) || !URL.canParse(text))
    throw new Error(`the user's ${scheme}_proxy or all_proxy is not an http:// or https:// URL`);
  return new URL(text);
}

export function requestThrough(upstream: URL, options: RequestOptions): ClientRequest {
  const { protocol, hostname, port, username, password } = upstream;
  const host = hostname.replace(/^\[|\]$/g, '');
  const request = (protocol === 'https:' ? httpsRequest : httpRequest)({
    ...options,
    host,
    port,
    // Node would otherwise check the certificate against the Host header, which names the destination.
    servername: /^[\d.]+$|:/.test(host) ? '' : host,
    agent: false,
  });
  const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  return username || password ? request.setHeader('proxy-authorization', `Basic ${login}`) : request;
}

export function tunnelThrough(upstream: URL, destination: Destination): Promise<Socket> {
  const path = formatDestination(destination);
  return new Promise((resolve, reject) => {
    requestThrough(upstream, { method: 'CONNECT', path, headers: { host: path } })
      .on('connect', ({ statusCode = 0 }, socket, head) => {
        if (statusCode >= 200 && statusCode < 300) {
          socket.allowHalfOpen = true;
          socket.unshift(head);
          return resolve(socket);
        }
        socket.destroy();
        reject(new Error(`the user's upstream proxy answered with status ${statusCode}`));
      })
      .on('error', reject)
      .end();
  });
}

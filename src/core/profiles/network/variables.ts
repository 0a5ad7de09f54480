// The environment variables that name a proxy.
import type { HostList } from '../../store/profile-format.js';
import type { Environment, Variables } from '../../system/environment.js';
import { judgeBy, parseEntries } from './host-list.js';
import { RELAY_PORT } from './relay-protocol.js';

const inBothCases = (...names: string[]) => names.flatMap((name) => [name, name.toUpperCase()]);

export const proxyVariables = inBothCases('http_proxy', 'https_proxy', 'all_proxy', 'no_proxy');

/** The user's own settings. As in curl, a proxy without a scheme speaks HTTP. */
export function upstreamVariables(env: Environment): Variables {
  return Object.fromEntries(
    proxyVariables.flatMap((name) => {
      const value = env[name];
      if (!value) return [];
      return [[name, /^no_/i.test(name) || value.includes('://') ? value : `http://${value}`]];
    }),
  );
}

const allowedEntries = (lists: readonly HostList[]) => parseEntries(lists.flatMap(({ allow }) => allow));

/** The allowed ports of the host's 127.0.0.1 that the relay could listen on inside, having no privileges. */
export function allowedLocalPorts(lists: readonly HostList[]): number[] {
  const judge = judgeBy(lists);
  const ports = new Set(
    allowedEntries(lists).flatMap(({ host, port }) => (host === '127.0.0.1' && port ? port : [])),
  );
  return [...ports].filter(
    (port) => port >= 1024 && port !== RELAY_PORT && judge({ host: '127.0.0.1', port }) === 'allow',
  );
}

/**
 * The settings inside a sandbox. Loopback is the sandbox's own, unless a list allows the host's on a port that is
 * not among the relay's `localPorts`.
 */
export function relayVariables(lists: readonly HostList[], localPorts: readonly number[]): Variables {
  const listed = allowedEntries(lists)
    .filter(({ port }) => port === null || !localPorts.includes(port))
    .map(({ host }) => host);
  const own = ['localhost', '127.0.0.1', '::1'].filter((host) => !listed.includes(host));
  const set = (names: string[], value: string) => Object.fromEntries(names.map((name) => [name, value]));
  return {
    ...set(inBothCases('http_proxy', 'https_proxy'), `http://127.0.0.1:${RELAY_PORT}`),
    ...set(inBothCases('no_proxy'), own.join(',')),
    // Node's own HTTP clients ignore the variables without this.
    NODE_USE_ENV_PROXY: '1',
  };
}

// The syntax of a host, both in a profile's lists and in a request to the proxy. One parser reads both, so two
// spellings of a host always compare equal.

/** A host in canonical form: lower-case ASCII without a final dot, or an address without brackets. */
export interface Destination {
  host: string;
  port: number;
}

export interface HostEntry {
  host: string;
  /** It matches the names below `host`, and not `host` itself. */
  wildcard: boolean;
  /** Null matches every port. */
  port: number | null;
}

const MAX_NAME_LENGTH = 253;

export const isAddress = (host: string) => host.includes(':') || /^[\d.]+$/.test(host);

/** `::ffff:7f00:1` reaches the same machine as `127.0.0.1`. */
function unmapped(address: string): string {
  const groups = /^::ffff:(\w+):(\w+)$/.exec(address)?.slice(1);
  const bytes = groups?.map((group) => parseInt(group, 16)).flatMap((group) => [group >> 8, group & 0xff]);
  return bytes?.join('.') ?? address;
}

export function canonicalHost(text: string): string | undefined {
  // The URL parser would drop these, or read them as the end of the host.
  if (/[\s\p{Cc}/\\?#@%[\]]/u.test(text)) return undefined;
  const url = `http://${text.includes(':') ? `[${text}]` : text}`;
  if (!URL.canParse(url)) return undefined;
  const { hostname } = new URL(url);
  if (hostname.startsWith('[')) return unmapped(hostname.slice(1, -1));
  const name = hostname.replace(/\.$/, '');
  return name.length <= MAX_NAME_LENGTH && /^[\w-]+(\.[\w-]+)*$/.test(name) ? name : undefined;
}

export function parseHostEntry(text: string): HostEntry | undefined {
  const wildcard = text.startsWith('*.');
  const rest = wildcard ? text.slice(2) : text;
  const [, bracketed, plain, digits] = /^(?:\[([^\]]*:[^\]]*)\]|([^:]+))(?::(\d{1,5}))?$/.exec(rest) ?? [];
  // An IPv6 address without a port needs no brackets.
  const host = canonicalHost(bracketed ?? plain ?? rest);
  const port = digits === undefined ? null : Number(digits);
  if (host === undefined || port === 0 || (port ?? 0) > 65_535) return undefined;
  return wildcard && isAddress(host) ? undefined : { host, wildcard, port };
}

export function parseDestination(text: string, defaultPort?: number): Destination | undefined {
  const entry = parseHostEntry(text);
  const port = entry?.port ?? defaultPort;
  return entry && !entry.wildcard && port !== undefined ? { host: entry.host, port } : undefined;
}

export const formatDestination = ({ host, port }: Destination) =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;

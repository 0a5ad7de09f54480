// What host lists decide. Every list of a profile applies, so adding one can only restrict further.
import { type Destination, type HostEntry, isAddress, parseHostEntry } from '../../config/host-entry.js';
import type { HostList, Layer } from '../../store/profile-format.js';

/** From the strictest. `unlisted` is refused too, but a listed name may still resolve to such an address. */
const verdicts = ['deny', 'unlisted', 'ask', 'allow'] as const;
type HostVerdict = (typeof verdicts)[number];
export type Judge = (destination: Destination) => HostVerdict;

/** All of the network, none of it, or the hosts that pass every list. */
export type NetworkAccess = boolean | HostList[];

export function networkAccessOf(layers: readonly Pick<Layer, 'network' | 'hosts'>[]): NetworkAccess {
  if (layers.some(({ network, hosts }) => !network && !hosts)) return false;
  const lists = layers.flatMap(({ hosts }) => hosts ?? []);
  return lists.length === 0 || lists;
}

export const parseEntries = (texts: readonly string[]) => texts.flatMap((text) => parseHostEntry(text) ?? []);

function matches(entry: HostEntry, { host, port }: Destination): boolean {
  return (
    (entry.port ?? port) === port && (entry.wildcard ? host.endsWith(`.${entry.host}`) : host === entry.host)
  );
}

function judgeByList(list: HostList): Judge {
  const [allow, deny] = [parseEntries(list.allow), parseEntries(list.deny)];
  // A later version may have stored a kind of entry that this one cannot read, and that could match anything.
  if (deny.length < list.deny.length) return () => 'deny';
  return (destination) => {
    if (deny.some((entry) => matches(entry, destination))) return 'deny';
    if (allow.some((entry) => matches(entry, destination))) return 'allow';
    return list.ask ? 'ask' : 'unlisted';
  };
}

export function judgeBy(lists: readonly HostList[]): Judge {
  const judges = lists.map(judgeByList);
  return (destination) => {
    const given = judges.map((judge) => judge(destination));
    return verdicts.find((verdict) => given.includes(verdict)) ?? 'allow';
  };
}

/** One destination of each kind that the lists can tell apart. `*` and port 0 stand for all that no entry names. */
function samplesOf(lists: readonly HostList[]): Destination[] {
  const entries = parseEntries(lists.flatMap(({ allow, deny }) => [...allow, ...deny]));
  const hosts = new Set(['*', ...entries.map(({ host, wildcard }) => (wildcard ? `*.${host}` : host))]);
  const ports = new Set([0, ...entries.flatMap(({ port }) => port ?? [])]);
  return [...hosts].flatMap((host) => [...ports].map((port) => ({ host, port })));
}

/** Whether `inner` reaches nothing that `outer` does not. */
export function reachesNoMore(inner: NetworkAccess, outer: NetworkAccess): boolean {
  if (inner === false || outer === true) return true;
  if (inner === true || outer === false) return false;
  const shared = new Set(inner.map((list) => JSON.stringify(list)));
  if (outer.every((list) => shared.has(JSON.stringify(list)))) return true;
  const [actual, allowed] = [judgeBy(inner), judgeBy(outer)];
  return samplesOf([...inner, ...outer]).every((sample) => {
    const limit = allowed(sample) === 'deny' && !isAddress(sample.host) ? 'unlisted' : allowed(sample);
    return verdicts.indexOf(actual(sample)) <= verdicts.indexOf(limit);
  });
}

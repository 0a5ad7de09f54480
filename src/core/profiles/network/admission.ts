// Decides whether a sandbox may connect to a destination, and at which addresses.
import { lookup } from 'node:dns/promises';
import { networkInterfaces } from 'node:os';
import { canonicalHost, type Destination, isAddress } from '../../config/host-entry.js';
import { isPublicAddress } from './addresses.js';
import type { Judge } from './host-list.js';
import type { Refusal } from './refusal.js';
import { upstreamFor } from './upstream.js';

export type Route = { addresses: string[] } | { upstream: URL };

export interface Rules {
  judge: Judge;
  /** Resolves to null if the user allows it. It stops waiting for an answer when `signal` aborts. */
  ask(destination: Destination, signal: AbortSignal): Promise<Refusal | null>;
  resolve(name: string): Promise<string[]>;
}

export async function resolveName(name: string): Promise<string[]> {
  return (await lookup(name, { all: true })).flatMap(({ address }) => canonicalHost(address) ?? []);
}

/** A public address of this machine reaches its services just as loopback does. */
const ownAddresses = () =>
  Object.values(networkInterfaces()).flatMap((all = []) =>
    all.flatMap(({ address }) => canonicalHost(address) ?? []),
  );

/** The addresses at which an allowed name may be reached. */
export function judgeAddresses(
  judge: Judge,
  addresses: readonly string[],
  port: number,
  own: readonly string[],
): string[] | Refusal {
  const denied = addresses.find((host) => judge({ host, port }) === 'deny');
  if (denied) return { reason: 'denied_address', address: denied };
  const usable = addresses.filter(
    (host) => judge({ host, port }) === 'allow' || (isPublicAddress(host) && !own.includes(host)),
  );
  const [first] = addresses;
  return first && usable.length === 0 ? { reason: 'private_address', address: first } : usable;
}

export async function admit(
  { judge, ask, resolve }: Rules,
  destination: Destination,
  scheme: 'http' | 'https',
  signal: AbortSignal,
): Promise<Route | Refusal> {
  const { host, port } = destination;
  const verdict = judge(destination);
  if (verdict === 'deny') return { reason: 'denied' };
  if (verdict === 'unlisted') return { reason: 'unlisted' };
  const refusal = verdict === 'ask' ? await ask(destination, signal) : null;
  if (refusal) return refusal;

  const own = ownAddresses();
  // To an upstream proxy, these would mean another machine.
  const upstream = host === 'localhost' || own.includes(host) ? undefined : upstreamFor(scheme, destination);
  if (isAddress(host)) return upstream ? { upstream } : { addresses: [host] };
  // Only an allowed name is looked up, because a DNS query can carry data out.
  // Behind an upstream proxy, this machine often cannot resolve outside names.
  const found = await (upstream ? resolve(host).catch(() => []) : resolve(host));
  const addresses = judgeAddresses(judge, found, port, own);
  if (!Array.isArray(addresses)) return addresses;
  if (!upstream) return { addresses };
  // The upstream proxy could choose any of them.
  const unusable = found.find((address) => !addresses.includes(address));
  return unusable ? { reason: 'private_address', address: unusable } : { upstream };
}

import ipaddr from 'ipaddr.js';

/** False for loopback, private, link-local and every other address that is not a host on the internet. */
export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv4) return address.range() === 'unicast';
  // On a network without IPv4, NAT64 carries an IPv4 address in the last four bytes.
  if (address.match(ipaddr.IPv6.parseCIDR('64:ff9b::/96')))
    return isPublicAddress(address.toByteArray().slice(-4).join('.'));
  return address.range() === 'unicast' && address.match(ipaddr.IPv6.parseCIDR('2000::/3'));
}

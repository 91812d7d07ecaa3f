import ipaddr from 'ipaddr.js'

/** `local` needs the user's permission for that very address; `forbidden` is never reached. */
export type Reach = 'public' | 'local' | 'forbidden'

const LOCAL_RANGES = ['loopback', 'private', 'uniqueLocal', 'carrierGradeNat']
/** Cloud metadata services that lie outside the link-local range. */
const METADATA = [
  ['100.100.100.200/32', '168.63.129.16/32', 'fd00:ec2::/32', 'fd20:ce::254/128', 'fd00:c1::a9fe:a9fe/128'],
  ['fd00:42::42/128', 'fd00:a9fe:a9fe::1/128', 'fd00:100::100:200/128'],
].flat()
/** Proxies in "fake IP" mode answer every name with an address from here. */
const PROXY_PLACEHOLDERS = '198.18.0.0/15'

/** Judges a host by its text alone. A name counts as public until it is resolved and its addresses are judged. */
export function reachOf(host: string): Reach {
  const bare = withoutBrackets(host)
  if (!ipaddr.isValid(bare)) return /(^|\.)localhost\.?$/i.test(bare) ? 'local' : 'public'
  const address = carriedBy(ipaddr.process(bare))
  if (METADATA.some((range) => isIn(address, range))) return 'forbidden'
  if (LOCAL_RANGES.includes(address.range())) return 'local'
  if (isIn(address, PROXY_PLACEHOLDERS)) return 'public'
  const isGlobal = address.kind() === 'ipv4' || isIn(address, '2000::/3')
  return isGlobal && address.range() === 'unicast' ? 'public' : 'forbidden'
}

/** A URL puts brackets around an IPv6 address, and sockets and DNS take none. */
export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '')

export function isLoopback(host: string): boolean {
  return /^(127(\.\d+){3}|\[::1\]|localhost)$/.test(host)
}

type Address = ipaddr.IPv4 | ipaddr.IPv6

/** The IPv4 address that a NAT64 address stands for. */
function carriedBy(address: Address): Address {
  return isIn(address, '64:ff9b::/96') ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address
}

function isIn(address: Address, cidr: string): boolean {
  const range = ipaddr.parseCIDR(cidr)
  return range[0].kind() === address.kind() && address.match(range)
}

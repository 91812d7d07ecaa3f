export const HOST_RULE: RegExp = /^((\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])(:\d{1,5})?$/

export interface Endpoint {
  /** As in a URL: lower case, with brackets around an IPv6 address. */
  host: string
  port: number
}

/** Models often leave it out. */
export function withScheme(address: string): string {
  return /^[a-z][a-z\d+.-]*:(?!\d)/i.test(address.trim()) ? address : `https://${address.trim()}`
}

export function endpointOf(url: URL): Endpoint {
  return { host: url.hostname.replace(/\.$/, ''), port: Number(url.port) || (url.protocol === 'https:' ? 443 : 80) }
}

/** `example.com` and `*.example.com` cover every port, unless they name one. */
export function coversHost(rule: string, { host, port }: Endpoint): boolean {
  const [, name = '', rulePort] = /^(.*?)(?::(\d+))?$/s.exec(rule.toLowerCase()) ?? []
  if (rulePort && Number(rulePort) !== port) return false
  return name.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name
}

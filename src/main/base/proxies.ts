/** The proxies that the environment names, as undici takes them. One written without a scheme is HTTP, as for curl. */
export function proxiesOf(env: NodeJS.ProcessEnv): { httpProxy: string; httpsProxy: string; noProxy: string } {
  const httpProxy = withScheme(env.http_proxy || env.HTTP_PROXY || '')
  const httpsProxy = withScheme(env.https_proxy || env.HTTPS_PROXY || httpProxy)
  return { httpProxy, httpsProxy, noProxy: env.no_proxy || env.NO_PROXY || '' }
}

function withScheme(proxy: string): string {
  return !proxy || proxy.includes('://') ? proxy : `http://${proxy}`
}

/** Whether a `URL`'s `hostname` is loopback. It must bypass a proxy, which would take it for the proxy's own computer. */
export function isThisComputer(hostname: string): boolean {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/.test(hostname)
}

/** An error that names the proxy, if this one came from connecting to it. Otherwise the server would get the blame. */
export function proxyFault(error: unknown, url: string, env: NodeJS.ProcessEnv): Error | undefined {
  const { httpProxy, httpsProxy } = proxiesOf(env)
  const target = new URL(url)
  const proxy = URL.parse(target.protocol === 'https:' ? httpsProxy : httpProxy)
  const cause = (error as Error | undefined)?.cause
  const first: unknown = cause instanceof AggregateError ? cause.errors[0] : cause
  if (!proxy || isThisComputer(target.hostname) || !(first instanceof Error)) return undefined
  const { syscall, code, port, hostname } = first as NodeJS.ErrnoException & { port?: number; hostname?: string }
  const portOf = ({ port: given, protocol }: URL): number => Number(given) || (protocol === 'https:' ? 443 : 80)
  // `NO_PROXY` may have sent the request past it.
  const isProxy =
    (syscall === 'connect' && port === portOf(proxy) && port !== portOf(target)) ||
    (syscall === 'getaddrinfo' && hostname === proxy.hostname) ||
    (code === 'UND_ERR_CONNECT_TIMEOUT' &&
      first.message.includes(`:${portOf(proxy)},`) &&
      portOf(proxy) !== portOf(target))
  return isProxy ? new TypeError(`the proxy at ${proxy.host} cannot be reached: ${code}`) : undefined
}

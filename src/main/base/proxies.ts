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

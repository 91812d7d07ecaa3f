import { type Dispatcher, Agent, EnvHttpProxyAgent, fetch as undiciFetch } from 'undici'
import { isThisComputer, proxiesOf, proxyFault } from './proxies.ts'

/** By default undici gives up after five silent minutes, which a local model can spend on reading a long prompt. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 }

/** A `fetch` that follows `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, and leaves timeouts to the caller's signal. */
export function createNodeFetch(env: NodeJS.ProcessEnv): typeof fetch {
  const direct = new Agent(NO_TIMEOUTS)
  let proxied: Dispatcher | undefined

  function dispatcherFor(url: string): Dispatcher {
    if (isThisComputer(new URL(url).hostname)) return direct
    try {
      // Many proxies open a tunnel to port 443 only.
      return (proxied ??= new EnvHttpProxyAgent({ ...NO_TIMEOUTS, ...proxiesOf(env), proxyTunnel: false }))
    } catch {
      // Without the address, which may hold a password.
      throw new TypeError('HTTP_PROXY or HTTPS_PROXY is not an address such as http://host:port')
    }
  }

  // Chosen for each hop, since a redirect may lead to this computer or away from it.
  const dispatcher = direct.compose(() => (hop, handler) => dispatcherFor(String(hop.origin)).dispatch(hop, handler))

  async function send(url: string | URL, init: object | undefined): Promise<unknown> {
    // Thrown from here, a bad proxy address is the error itself and not the cause of "fetch failed".
    dispatcherFor(url.toString())
    return undiciFetch(url, { ...init, dispatcher }).catch((error: unknown) => {
      throw proxyFault(error, url.toString(), env) ?? error
    })
  }
  return send as typeof fetch
}

import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import type { LookupFunction } from 'node:net'
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch } from 'undici'
import { messageOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { bytesOf } from '../../base/body.ts'
import { forPublicPage, hostRequest } from '../permissions/host-access.ts'
import { proxiesOf, proxyFault } from '../../base/proxies.ts'
import type { ToolContext } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { reachOf, withoutBrackets } from './address.ts'
import { endpointOf, withScheme } from './host-rules.ts'

const MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024
const MAX_REDIRECTS = 10
const FETCH_TIMEOUT_MS = 30_000
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; Prentice)',
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.8',
}

export interface Download {
  url: string
  wasRedirected: boolean
  status: number
  contentType: string
  bytes: Buffer
}

/** A way to send one request. */
interface Route {
  send(url: string, init: Pick<RequestInit, 'signal' | 'redirect'> & { headers: typeof HEADERS }): Promise<Reply>
  close?(): Promise<void>
}

type Reply = Response | Awaited<ReturnType<typeof fetch>>

export async function download(toolbox: Toolbox, address: string, context: ToolContext): Promise<Download> {
  let url = parseUrl(withScheme(address))
  const approved = new Set<string>()
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const route = await approve(toolbox, { url, approved, isRedirect: hops > 0 }, context)
    try {
      const { location, ...response } = await get(url, route, context.signal)
      if (!location) return { ...response, url: url.href, wasRedirected: hops > 0 }
      url = parseUrl(location, url)
      const barred = await context.whyBarred?.({ url: url.href })
      if (barred) throw new Error(`The page redirects to ${url.href}. ${barred}`)
    } finally {
      await route.close?.()
    }
  }
  throw new Error(`The address redirects more than ${MAX_REDIRECTS} times.`)
}

function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href)
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`${text} is not an http or https address.`)
  if (url.username || url.password) throw new Error('An address with a user name or password is not fetched.')
  return url
}

/** Gets permission for one request, and returns a way to send it that reaches only what was judged. */
async function approve(
  { deps, permissions }: Toolbox,
  { url, approved, isRedirect }: { url: URL; approved: Set<string>; isRedirect: boolean },
  context: ToolContext,
): Promise<Route> {
  const { host, port } = endpointOf(url)
  async function admit(name: string): Promise<void> {
    const isPublic = reachOf(name) === 'public'
    const key = isPublic ? name : `${name}:${port}`
    if (approved.has(key)) return
    const request = hostRequest({ host: name, port }, { title: phrase('tools.ask.fetch'), subject: url.href })
    if (isRedirect && !isPublic && !(await permissions.isGranted(request, context))) {
      throw new Error(`The page redirects to ${key}, a private address that the user has not allowed.`)
    }
    await permissions.require(isPublic ? forPublicPage(request) : request, context)
    approved.add(key)
  }

  // The name is approved first, since even looking it up sends it out.
  await admit(host)
  const proxies = proxiesOf(deps.env)
  const hasSystemProxy = !proxies.httpsProxy && (await deps.isProxied(url.href))
  // `core.fetch` cannot be held to the addresses that were judged, but a proxy picks its own anyway.
  const bySystem = hasSystemProxy ? { send: deps.fetch } : undefined
  if (reachOf(host) === 'local') return bySystem ?? through(new Agent(), {})
  const addresses = await lookup(withoutBrackets(host), { all: true }).catch(() => [])
  // Behind a proxy, public names often do not resolve here.
  if (!addresses.length && !proxies.httpsProxy && !hasSystemProxy) throw new Error(`The host ${host} was not found.`)
  for (const { address, family } of addresses) {
    if (reachOf(address) !== 'public') await admit(family === 6 ? `[${address}]` : address)
  }
  if (bySystem) return bySystem
  const connect = { lookup: pinnedTo(addresses) }
  // Many proxies open a tunnel to port 443 only.
  return through(
    proxies.httpsProxy ? new EnvHttpProxyAgent({ ...proxies, connect, proxyTunnel: false }) : new Agent({ connect }),
    deps.env,
  )
}

function through(dispatcher: Dispatcher, env: NodeJS.ProcessEnv): Route {
  return {
    send: (url, init) =>
      fetch(url, { ...init, dispatcher }).catch((error) => Promise.reject(proxyFault(error, url, env) ?? error)),
    close: () => dispatcher.destroy(),
  }
}

function pinnedTo(addresses: LookupAddress[]): LookupFunction {
  return (host, { all }, callback) => {
    const [first] = addresses
    if (!first) callback(new Error(`The host ${host} was not found.`), [])
    else if (all) callback(null, addresses)
    else callback(null, first.address, first.family)
  }
}

async function get(
  url: URL,
  route: Route,
  stop: AbortSignal,
): Promise<Pick<Download, 'status' | 'contentType' | 'bytes'> & { location?: string }> {
  const timeout = AbortSignal.timeout(FETCH_TIMEOUT_MS)
  try {
    const signal = AbortSignal.any([stop, timeout])
    const { status, headers, body } = await route.send(url.href, { signal, redirect: 'manual', headers: HEADERS })
    const location = (status >= 300 && status < 400 && headers.get('location')) || undefined
    const bytes = await bytesOf(location ? null : body, MAX_DOWNLOAD_BYTES)
    return { status, location, contentType: headers.get('content-type') ?? '', bytes }
  } catch (error) {
    stop.throwIfAborted()
    const cause = timeout.aborted
      ? `it took more than ${FETCH_TIMEOUT_MS / 1000} seconds`
      : messageOf((error as Error).cause ?? error) || 'the connection failed'
    throw new Error(`${url.href} could not be fetched: ${cause}.`)
  }
}

import type { Readable } from 'node:stream'
import { transfer } from 'comlink'
import { net, type Session, session } from 'electron'
import type { Host, RelayedHead, RelayedRequest } from './thread-contract.ts'

const ABORTED = 'The request was aborted.'

interface Exchange {
  abort(): void
  chunks?: AsyncIterator<Buffer, undefined>
}

/** A session of its own: the page's session may reach no host at all. */
const network = (): Session => session.fromPartition('network', { cache: false })

/** Sends the core's requests through Chromium, which knows the system's proxy and certificates. */
export function createSystemFetch(): Pick<Host, 'fetch' | 'readBody' | 'abortFetch' | 'isProxied'> {
  const running = new Map<number, Exchange>()
  return {
    isProxied: async (url) => !(await network().resolveProxy(url)).startsWith('DIRECT'),
    async fetch(request) {
      // Chromium would read `file:` addresses too.
      if (!/^https?:/.test(request.url)) throw new Error(`Only http and https can be fetched, not ${request.url}`)
      return send(request, running)
    },
    async readBody(id) {
      const exchange = running.get(id)
      if (!exchange) throw new Error(ABORTED)
      const chunk = (await exchange.chunks?.next())?.value
      // A copy, since a small buffer shares its memory with others.
      const bytes = chunk && new Uint8Array(chunk)
      return bytes && transfer(bytes, [bytes.buffer])
    },
    abortFetch(id) {
      running.get(id)?.abort()
      running.delete(id)
    },
  }
}

/** Not `session.fetch`, which cannot hand a redirect back. */
function send(
  { id, url, method, redirect, headers, body }: RelayedRequest,
  running: Map<number, Exchange>,
): Promise<RelayedHead> {
  const request = net.request({ url, method, redirect: 'manual', session: network(), credentials: 'omit' })
  for (const [name, value] of headers) request.setHeader(name, value)
  return new Promise<RelayedHead>((resolve, reject) => {
    const exchange: Exchange = {
      abort() {
        reject(new Error(ABORTED))
        request.abort()
      },
    }
    running.set(id, exchange)
    request.on('error', reject)
    request.on('redirect', (status, _method, target, received) => {
      if (redirect === 'follow') return request.followRedirect()
      if (redirect === 'error') reject(new Error(`it redirects to ${target}`))
      else resolve({ status, headers: pairsOf(received) })
      request.abort()
    })
    request.on('response', (response) => {
      // Electron's typings leave out that a response is a stream. Its error waits for the next read.
      exchange.chunks = (response as unknown as Readable).on('error', () => undefined)[Symbol.asyncIterator]()
      resolve({ status: response.statusCode, headers: pairsOf(response.headers) })
    })
    request.end(typeof body === 'string' ? body : body && Buffer.from(body))
  })
}

/** Electron reads headers as UTF-8, and a `Response` takes only their bytes. */
function pairsOf(headers: Record<string, string | string[]>): [string, string][] {
  return Object.entries(headers).map(([name, values]) => [
    name,
    Buffer.from([values].flat().join(', ')).toString('latin1'),
  ])
}

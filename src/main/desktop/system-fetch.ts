import { Readable } from 'node:stream'
import { transfer } from 'comlink'
import { net, type Session, session } from 'electron'
import type { Host, RelayedRequest, RelayedResponse } from './thread-contract.ts'

const STATUSES_WITHOUT_BODY = [204, 205, 304]

/** A session of its own: the page's session may reach no host at all. */
const network = (): Session => session.fromPartition('network', { cache: false })

/** Sends the core's requests through Chromium, which knows the system's proxy and certificates. */
export function createSystemFetch(): Pick<Host, 'fetch' | 'abortFetch' | 'isProxied'> {
  const running = new Map<number, () => void>()
  return {
    isProxied: async (url) => !(await network().resolveProxy(url)).startsWith('DIRECT'),
    async fetch(request) {
      // Chromium would read `file:` addresses too.
      if (!/^https?:/.test(request.url)) throw new Error(`Only http and https can be fetched, not ${request.url}`)
      const response = await send(request, running)
      return transfer(response, response.body ? [response.body] : [])
    },
    abortFetch: (id) => running.get(id)?.(),
  }
}

/** Not `session.fetch`, which cannot hand a redirect back. */
function send(
  { id, url, method, redirect, headers, body }: RelayedRequest,
  running: Map<number, () => void>,
): Promise<RelayedResponse> {
  const request = net.request({ url, method, redirect: 'manual', session: network(), credentials: 'omit' })
  for (const [name, value] of headers) request.setHeader(name, value)
  const end = (): void => {
    running.delete(id)
    request.abort()
  }
  return new Promise<RelayedResponse>((resolve, reject) => {
    running.set(id, () => {
      reject(new Error('The request was aborted.'))
      end()
    })
    request.on('error', (error) => {
      reject(error)
      end()
    })
    request.on('redirect', (status, _method, target, received) => {
      if (redirect === 'follow') return request.followRedirect()
      if (redirect === 'error') reject(new Error(`it redirects to ${target}`))
      else resolve({ status, headers: pairsOf(received), body: null })
      end()
    })
    request.on('response', (response) => {
      const status = response.statusCode
      // Electron's typings leave out that a response is a stream.
      const stream = (response as unknown as Readable).once('close', end)
      const head = { status, headers: pairsOf(response.headers) }
      if (!STATUSES_WITHOUT_BODY.includes(status)) {
        return resolve({ ...head, body: Readable.toWeb(stream) as ReadableStream<Uint8Array> })
      }
      stream.destroy()
      resolve({ ...head, body: null })
    })
    request.end(body && Buffer.from(body))
  })
}

/** Electron reads headers as UTF-8, and a `Response` takes only their bytes. */
function pairsOf(headers: Record<string, string | string[]>): [string, string][] {
  return Object.entries(headers).map(([name, values]) => [
    name,
    Buffer.from([values].flat().join(', ')).toString('latin1'),
  ])
}

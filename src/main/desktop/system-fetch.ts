import { Readable } from 'node:stream'
import { type IncomingMessage, net } from 'electron'

const STATUSES_WITHOUT_BODY = [204, 205, 304]

/**
 * `fetch` through Chromium, which knows the system's proxy and certificates. Electron's own `net.fetch` will not do: it
 * cannot hand a redirect back, reads `file:` addresses, and goes on downloading a body that was cancelled.
 */
export async function systemFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const request = new Request(input, init)
  const { url, method, redirect } = request
  if (!/^https?:/.test(url)) throw new TypeError(`Only http and https can be fetched, not ${url}`)
  const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined
  // The request's own signal stops following the caller's once the request has been garbage-collected.
  const signal = init?.signal ?? (input instanceof Request ? input : request).signal
  signal.throwIfAborted()

  const headers = Object.fromEntries(request.headers)
  const sending = net.request({ url, method, headers, redirect: 'manual', credentials: 'omit' })
  return new Promise((resolve, reject) => {
    let incoming: Readable | undefined
    function hangUp(): void {
      signal.removeEventListener('abort', onAbort)
      sending.abort()
    }
    function fail(error: unknown): void {
      reject(error)
      incoming?.destroy(error as Error)
      hangUp()
    }
    const onAbort = (): void => fail(signal.reason)
    function respond(status: number, received: IncomingMessage['headers']): void {
      try {
        const hasBody = incoming && !STATUSES_WITHOUT_BODY.includes(status)
        const stream = hasBody ? (Readable.toWeb(incoming as Readable) as ReadableStream) : null
        resolve(new Response(stream, { status, headers: pairsOf(received) }))
        if (!stream) hangUp()
      } catch (error) {
        fail(error)
      }
    }

    signal.addEventListener('abort', onAbort)
    sending.on('error', (error) => fail(new TypeError(error.message, { cause: error })))
    sending.on('redirect', (status, _method, target, received) => {
      if (redirect === 'follow') sending.followRedirect()
      else if (redirect === 'manual') respond(status, received)
      else fail(new TypeError(`it redirects to ${target}`))
    })
    sending.on('response', (response) => {
      // Electron's typings leave out that a response is a stream.
      incoming = (response as unknown as Readable).once('close', hangUp)
      respond(response.statusCode, response.headers)
    })
    sending.end(body)
  })
}

/** For model servers. It follows no redirect, which could carry the key and the chat to another host. */
export function modelFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const given = input instanceof Request ? input : { url: String(input), headers: undefined }
  const headers = new Headers(init?.headers ?? given.headers)
  // To keep an HTTP/1 connection, Chromium reads an aborted reply for up to five seconds more, and a local model
  // would go on writing it. Without TLS a new connection costs next to nothing.
  if (given.url.startsWith('http:')) headers.set('connection', 'close')
  return systemFetch(input, { ...init, headers, redirect: 'error' })
}

/** Electron reads headers as UTF-8, and a `Response` takes only their bytes. */
function pairsOf(headers: IncomingMessage['headers']): [string, string][] {
  return Object.entries(headers).map(([name, values]) => [
    name,
    Buffer.from([values].flat().join(', ')).toString('latin1'),
  ])
}

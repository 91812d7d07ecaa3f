import type { Remote } from 'comlink'
import { messageOf } from '../../shared/errors.ts'
import type { Host, RelayedHead, RelayedRequest } from './thread-contract.ts'

const STATUSES_WITHOUT_BODY = [204, 205, 304]
/** Enough for a short body to end, and so be forgotten, even if no one reads it. */
const CHUNKS_AHEAD = 4

interface Reply extends RelayedHead {
  body: AsyncGenerator<Uint8Array>
  abort(): void
}

/** Ways for the core's thread to have the main thread send a request: a whole `fetch`, and a light one for models. */
export function createRelayedFetch(host: Remote<Host>): Record<'fetch' | 'modelFetch', typeof fetch> {
  let lastId = 0

  async function relay(request: Omit<RelayedRequest, 'id'>, signal: AbortSignal | null | undefined): Promise<Reply> {
    signal?.throwIfAborted()
    const id = ++lastId
    function abort(): void {
      signal?.removeEventListener('abort', abort)
      void host.abortFetch(id)
    }
    /** Fails as Node's fetch does: with the signal's own reason, or else with a `TypeError`. */
    function fail(error: unknown): never {
      abort()
      signal?.throwIfAborted()
      throw new TypeError(messageOf(error), { cause: error })
    }
    async function* body(): AsyncGenerator<Uint8Array> {
      const next = (): Promise<Uint8Array | undefined> => host.readBody(id).catch(fail)
      try {
        for (let chunk = await next(); chunk; chunk = await next()) yield chunk
      } finally {
        abort()
      }
    }
    signal?.addEventListener('abort', abort)
    return { ...(await host.fetch({ id, ...request }).catch(fail)), body: body(), abort }
  }

  const relayed: Record<'fetch' | 'modelFetch', typeof fetch> = {
    async fetch(input, init) {
      const request = new Request(input, init)
      const { url, method, redirect } = request
      const content = request.body ? await request.arrayBuffer() : undefined
      const sent = { url, method, redirect, headers: [...request.headers], body: content }
      const { status, headers, body, abort } = await relay(sent, init?.signal)
      async function pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
        const { done, value } = await body.next()
        if (done) controller.close()
        else controller.enqueue(value)
      }
      const stream = new ReadableStream({ pull, cancel: abort }, { highWaterMark: CHUNKS_AHEAD })
      return new Response(STATUSES_WITHOUT_BODY.includes(status) ? null : stream, { status, headers })
    },
    async modelFetch(input, { method = 'GET', headers: sent = {}, body: content, signal } = {}) {
      const url = input as string
      // To keep an HTTP/1 connection, Chromium reads an aborted reply for up to five seconds more, and a local model
      // would go on writing it. Without TLS a new connection costs next to nothing.
      const closing = url.startsWith('http:') && { connection: 'close' }
      const headers = { ...(sent as Record<string, string>), ...closing }
      return relayed.fetch(url, { method, headers, body: content, signal, redirect: 'error' })
    },
  }
  return relayed
}

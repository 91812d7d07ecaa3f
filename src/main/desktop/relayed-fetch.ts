import type { Remote } from 'comlink'
import { messageOf } from '../../shared/errors.ts'
import type { Host } from './thread-contract.ts'

/** A `fetch` for the core's thread that has the main thread send the request. */
export function createRelayedFetch(host: Remote<Host>): typeof fetch {
  let lastId = 0
  return async (input, init) => {
    const request = new Request(input, init)
    const { url, method, redirect } = request
    const signal = init?.signal ?? undefined
    const body = request.body ? await request.arrayBuffer() : undefined
    signal?.throwIfAborted()
    const id = ++lastId
    signal?.addEventListener('abort', () => void host.abortFetch(id), { once: true })
    try {
      const response = await host.fetch({ id, url, method, redirect, headers: [...request.headers], body })
      // Piping makes an aborted body fail with the signal's own reason, as Node's fetch does.
      return new Response(response.body?.pipeThrough(new TransformStream(), { signal }), response)
    } catch (error) {
      signal?.throwIfAborted()
      throw new TypeError(messageOf(error), { cause: error })
    }
  }
}

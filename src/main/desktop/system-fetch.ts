import { transfer } from 'comlink'
import { session } from 'electron'
import type { Host } from './thread-contract.ts'

/** Sends the core's requests through Chromium, which knows the system's proxy and certificates. */
export function createSystemFetch(): Pick<Host, 'fetch' | 'abortFetch'> {
  const running = new Map<number, AbortController>()
  return {
    async fetch({ id, url, ...init }) {
      // Chromium would read `file:` addresses too.
      if (!/^https?:/.test(url)) throw new Error(`Only http and https addresses can be fetched, not ${url}`)
      const controller = new AbortController()
      const forget = (): void => void running.delete(id)
      running.set(id, controller)
      try {
        // A session of its own: the page's session may reach no host at all.
        const response = await session
          .fromPartition('network', { cache: false })
          .fetch(url, { ...init, credentials: 'omit', signal: controller.signal })
        const head = { status: response.status, statusText: response.statusText, headers: [...response.headers] }
        if (!response.body) {
          forget()
          return { ...head, body: null }
        }
        const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>()
        response.body.pipeTo(writable).then(forget, forget)
        return transfer({ ...head, body: readable }, [readable])
      } catch (error) {
        forget()
        throw error
      }
    },
    abortFetch: (id) => running.get(id)?.abort(),
  }
}

import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, fail } from '../../../../shared/errors.ts'

export interface Visit {
  params: URLSearchParams
  /** Shows a line of text in the browser. */
  reply(text: string): void
}

/** Where the browser comes back to after a sign-in. */
export interface Callback {
  url: string
  state: string
  /** The first visit that brings `state` back. */
  visit: Promise<Visit>
  close(): void
}

export async function listenForCallback(port: number | undefined): Promise<Callback> {
  const state = randomBytes(24).toString('base64url')
  const visit = Promise.withResolvers<Visit>()
  const server = createServer((request, response) => {
    const url = URL.parse(request.url ?? '', 'http://localhost')
    const headers = {
      'content-type': 'text/plain; charset=utf-8',
      'x-content-type-options': 'nosniff',
      connection: 'close',
    }
    if (url?.pathname !== '/callback' || url.searchParams.get('state') !== state) response.writeHead(404, headers).end()
    else visit.resolve({ params: url.searchParams, reply: (text) => response.writeHead(200, headers).end(text) })
  })
  await once(server.listen(port ?? 0, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw codeOf(error) === 'EADDRINUSE' ? fail('conflict', 'mcp.errors.portTaken', { port: String(port) }) : error
  })
  // Clients with a fixed port are registered under the name; RFC 8252 advises the number for all others.
  const url = `http://${port ? 'localhost' : '127.0.0.1'}:${(server.address() as AddressInfo).port}/callback`
  // A browser opens spare connections, which would keep the CLI from ending.
  server.on('connection', (socket) => socket.unref())
  return { url, state, visit: visit.promise, close: () => void server.close() }
}

import { once } from 'node:events'
import { createServer, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { codeOf, fail } from '../../shared/errors.ts'
import { lazy } from '../base/lazy.ts'
import type { Bearer } from '../storage/api-tokens.ts'
import type { HttpDeps } from './deps.ts'

const LOOPBACK = '127.0.0.1'

/**
 * Starts the server. Its routes load with the first request, since every shell command gets the address but few use it.
 */
export async function listen(
  deps: HttpDeps,
  port: number,
  bearerOf: (token: string) => Bearer | undefined,
): Promise<string> {
  const listener = lazy(async (): Promise<RequestListener> => (await import('./app.ts')).createListener(deps, bearerOf))
  const server = createServer((request, response) => {
    listener()
      .then((answer) => answer(request, response))
      .catch((error: unknown) => {
        deps.log.error('The local API failed', error)
        response.destroy()
      })
  })
  try {
    await once(server.listen(port, LOOPBACK), 'listening')
  } catch (error) {
    throw codeOf(error) === 'EADDRINUSE' ? fail('conflict', 'gate.errors.portTaken', { port }) : error
  }
  deps.onClose(() => {
    server.close()
    server.closeAllConnections()
  })
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`
}

import { once } from 'node:events'
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net'
import { codeOf } from '../../../shared/errors.ts'

export interface Published {
  port: number
  close(): void
}

/** Listens at this computer's `localhost`, on the wanted port if that is free and else on any. */
export async function publish(wanted: number, accept: (client: Socket) => void): Promise<Published> {
  const servers: Server[] = []
  const close = (): void => servers.forEach((server) => server.close())
  async function listen(port: number, host: string): Promise<number> {
    const server = createServer({ allowHalfOpen: true }, accept)
    await once(server.listen(port, host), 'listening')
    servers.push(server)
    return (server.address() as AddressInfo).port
  }
  try {
    const port = await listen(wanted, '127.0.0.1')
    // A browser may take `localhost` for either address, so another program must not have the second.
    await listen(port, '::1').catch((error: unknown) => {
      if (codeOf(error) === 'EADDRINUSE') throw error
    })
    return { port, close }
  } catch (error) {
    close()
    if (wanted === 0) throw error
    return publish(0, accept)
  }
}

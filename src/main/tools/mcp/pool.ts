import { isDeepStrictEqual } from 'node:util'
import { fail } from '../../../shared/errors.ts'
import { createQueues } from '../../base/queues.ts'
import type { Toolbox } from '../toolbox.ts'
import type { Connection } from './connection.ts'
import { updatePluginCopies } from './plugin-copies.ts'
import { approvedServer, withSecrets } from './servers.ts'

/** The connections of one core, which all its chats share. */
export interface Pool {
  /** To the server as it is approved now. Nothing starts until it is asked something. */
  connectionTo(agentId: string, name: string): Promise<Connection>
  existing(agentId: string, name: string): Connection | undefined
}

export function createPool(toolbox: Toolbox): Pool {
  const { deps } = toolbox
  const connections = new Map<string, Connection>()
  /** One at a time, so that no server starts from a copy that another call is rewriting. */
  const inTurn = createQueues()
  const unsubscribe = deps.events.on('agents.committed', ({ agentId }) => {
    closeWithdrawn(agentId).catch((error: unknown) => deps.log.error('Closing MCP servers failed', error))
  })
  deps.onClose(async () => {
    unsubscribe()
    await Promise.all([...connections.values()].map((connection) => connection.close()))
  })

  /** A server that the owner removes, disables or changes must not go on running with their rights. */
  async function closeWithdrawn(agentId: string): Promise<void> {
    for (const [key, connection] of connections) {
      const { server } = connection
      if (server.agentId !== agentId) continue
      const approved = await approvedServer(deps, agentId, server.name).catch(() => undefined)
      if (connections.get(key) !== connection || isDeepStrictEqual(approved, server.config)) continue
      connections.delete(key)
      await connection.close()
    }
  }

  return {
    async connectionTo(agentId, name) {
      const config = await approvedServer(deps, agentId, name)
      if (config.disabled) throw fail('not-found', 'tools.errors.noSuchServer', { name })
      const server = { agentId, name, config, settings: await withSecrets(deps, agentId, config) }
      await inTurn('plugin copies', () => updatePluginCopies(deps, agentId, config))
      const { createConnection } = await import('./connection.ts')
      const key = `${agentId}/${name}`
      const known = connections.get(key)
      if (known && isDeepStrictEqual(known.server, server)) return known
      const connection = createConnection(toolbox, server)
      connections.set(key, connection)
      await known?.close()
      return connection
    },
    existing: (agentId, name) => connections.get(`${agentId}/${name}`),
  }
}

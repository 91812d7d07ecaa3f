import type { McpSkill } from '../service.ts'
import type { Toolbox } from '../toolbox.ts'
import { serversIn } from './config.ts'
import { createPool } from './pool.ts'

/** Gives the servers in an agent's config as skills, without starting any or loading the client. */
export function createMcpSkills(toolbox: Toolbox): (agentId: string, config: string) => McpSkill[] {
  const pool = createPool(toolbox)
  return (agentId, config) =>
    serversIn(config)
      .filter(({ disabled }) => !disabled)
      .map(({ name, description }) => {
        const handle = { toolbox, name, connect: () => pool.connectionTo(agentId, name) }
        return {
          name,
          description: description || `Tools of the ${name} MCP server.`,
          open: async (maxToolTokens) => (await import('./open.ts')).openServer(handle, maxToolTokens),
          connect: handle.connect,
          existing: () => pool.existing(agentId, name),
        }
      })
}

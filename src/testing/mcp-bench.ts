import { onTestFinished } from 'vitest'
import type { AppOptions } from '../main/core/options.ts'
import { startMcpServer } from './mcp-server.ts'
import { toolBench } from './tool-bench.ts'

export async function mcpBench(options: AppOptions = {}) {
  const bench = await toolBench(options)
  const { api, core } = bench
  const paste = async (mcpServers: object) =>
    (await api.tools.addMcpServers({ agentId: 'default', config: JSON.stringify({ mcpServers }) })).proposalId
  async function add(servers: object) {
    const { id, hash } = await api.agents.proposal({ id: await paste(servers) })
    await api.agents.apply({ id, hash, confirmHighRisk: true })
  }
  return {
    ...bench,
    paste,
    add,
    /** Starts a server and adds it as `notes`. */
    async host(...args: Parameters<typeof startMcpServer>) {
      const server = await startMcpServer(...args)
      onTestFinished(server.close)
      await add({ notes: { url: server.url } })
      return server
    },
    async toolsOf(server: string, from = core) {
      const skills = await from.tools.mcpSkills(await from.agents.current('default'))
      return (await skills.find(({ name }) => name === server)!.open()).tools
    },
  }
}

import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Tool as ServerTool } from '@modelcontextprotocol/sdk/types.js'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { badArguments } from '../../base/define-tool.ts'
import type { PermissionRequest } from '../permissions/permissions.ts'
import type { Tool } from '../../base/tool.ts'
import type { McpSkill } from '../service.ts'
import type { Toolbox } from '../toolbox.ts'
import { runUndoably } from '../undoable.ts'
import { type McpServerConfig, serversIn, type ServerSettings } from './config.ts'
import type { Connection } from './connection.ts'
import { resultOf } from './results.ts'
import { approvedServer, withSecrets } from './servers.ts'

const MAX_TOOL_NAME_CHARS = 64

interface Opened {
  agentId: string
  server: McpServerConfig
  /** With its secrets filled in. */
  settings: ServerSettings
  connection: Connection
}

/** Gives the servers in an agent's config as skills, without starting any. */
export function createMcpSkills(toolbox: Toolbox): (agentId: string, config: string) => McpSkill[] {
  const { deps, permissions } = toolbox
  const connections = new Map<string, Opened>()
  const unsubscribe = deps.events.on('agents.committed', ({ agentId }) => {
    closeWithdrawn(agentId).catch((error: unknown) => deps.log.error('Closing MCP servers failed', error))
  })
  deps.onClose(async () => {
    unsubscribe()
    await Promise.all([...connections.values()].map((open) => open.connection.close()))
  })

  /** A server that the owner removes, disables or changes must not go on running with their rights. */
  async function closeWithdrawn(agentId: string): Promise<void> {
    for (const [key, open] of connections) {
      if (open.agentId !== agentId) continue
      const approved = await approvedServer(deps, agentId, open.server.name).catch(() => undefined)
      if (connections.get(key) !== open || isDeepStrictEqual(approved, open.server)) continue
      connections.delete(key)
      await open.connection.close()
    }
  }

  async function connectionTo(agentId: string, name: string): Promise<Connection> {
    const server = await approvedServer(deps, agentId, name)
    if (server.disabled) throw fail('not-found', 'tools.errors.noSuchServer', { name })
    const settings = await withSecrets(deps, agentId, server)
    const { createConnection } = await import('./connection.ts')
    const key = `${agentId}/${name}`
    const known = connections.get(key)
    if (known && isDeepStrictEqual(known.settings, settings)) return known.connection
    const connection = createConnection(toolbox, name, settings)
    connections.set(key, { agentId, server, settings, connection })
    await known?.connection.close()
    return connection
  }

  function toolOf(agentId: string, server: string, { name, description, inputSchema }: ServerTool): Tool {
    const shownName = toolNameOf(server, name)
    return {
      name: shownName,
      description: description || name,
      parameters: inputSchema,
      writes: true,
      async run(args, context) {
        if (!args || typeof args !== 'object' || Array.isArray(args)) throw badArguments(shownName, 'give an object')
        await permissions.require(requestFor(server, name, args), context)
        const connection = await connectionTo(agentId, server)
        const call = (): ReturnType<Connection['call']> => connection.call(name, { ...args }, context.signal)
        return resultOf(await runUndoably(toolbox, { isSandboxed: false }, context, call))
      },
    }
  }

  return (agentId, config) =>
    serversIn(config)
      .filter(({ disabled }) => !disabled)
      .map(({ name, description }) => ({
        name,
        description: description || `Tools of the ${name} MCP server.`,
        async open() {
          const { instructions, tools } = await (await connectionTo(agentId, name)).list()
          return { instructions, tools: tools.map((tool) => toolOf(agentId, name, tool)) }
        },
      }))
}

/** A name that every provider takes, and that no other server's tool has. */
export function toolNameOf(server: string, tool: string): string {
  const name = `${server}__${tool}`
  if (/^[\w-]+$/.test(name) && name.length <= MAX_TOOL_NAME_CHARS && !server.includes('__')) return name
  const suffix = `_${hash('sha256', `${server}/${tool}`).slice(0, 8)}`
  return name.replaceAll(/[^\w-]/g, '_').slice(suffix.length - MAX_TOOL_NAME_CHARS) + suffix
}

function requestFor(server: string, tool: string, args: object): PermissionRequest {
  const [one, all] = [`${server}/${tool}`, `${server}/*`]
  return {
    question: { title: phrase('tools.ask.mcp', { server, tool }), subject: JSON.stringify(args, null, 2), notes: [] },
    group: 'mcp',
    isCoveredBy: ({ kind, value }) => kind === 'mcp' && (value === one || value === all),
    chat: { rule: { kind: 'mcp', value: all }, covers: phrase('tools.covers.mcpServer', { server }) },
    always:
      one === all
        ? undefined
        : { rule: { kind: 'mcp', value: one }, covers: phrase('tools.covers.mcpTool', { server, tool }) },
  }
}

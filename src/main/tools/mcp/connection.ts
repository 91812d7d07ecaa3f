import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import {
  type CallToolResult,
  type Tool as ServerTool,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js'
import { codeOf, fail, messageOf } from '../../../shared/errors.ts'
import { expandHome } from '../../base/paths.ts'
import { scrubbed } from '../shell/environment.ts'
import { createOutput } from '../shell/output.ts'
import type { Toolbox } from '../toolbox.ts'
import type { ServerSettings } from './config.ts'

/** The first start through `npx` or `uvx` downloads the server. */
const START_TIMEOUT_MS = 120_000
/** Counted from the last sign of progress. */
const CALL_TIMEOUT_MS = 300_000
const MAX_TOOL_PAGES = 20
const STDERR_TAIL_BYTES = 1500

export interface Listing {
  instructions: string
  tools: ServerTool[]
}

/** One server. It starts when it is first needed, and again after it has ended. */
export interface Connection {
  list(): Promise<Listing>
  call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>
  close(): Promise<void>
}

export function createConnection(toolbox: Toolbox, name: string, settings: ServerSettings): Connection {
  const { deps } = toolbox
  let running: { client: Client; ready: Promise<void>; lastWords(): string } | undefined
  let listing: Listing | undefined

  const watched = <Value>(work: () => Promise<Value>): Promise<Value> =>
    settings.command ? deps.agents.whileUnsandboxed(work) : work()

  function start(): NonNullable<typeof running> {
    const client = new Client({ name: 'prentice', version: '1' })
    const stderr = createOutput(0, STDERR_TAIL_BYTES)
    const lastWords = (): string => (stderr.text().trim() ? `\n${stderr.text().trim()}` : '')
    const forget = (): void => {
      if (running?.client === client) running = undefined
    }
    client.onclose = forget
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => void (listing = undefined))
    const ready = transportFor(toolbox, settings, stderr.add)
      .then((transport) => {
        if (running?.client !== client) throw new Error('It was closed while it started.')
        return client.connect(transport, { timeout: START_TIMEOUT_MS })
      })
      .catch((error: unknown) => {
        forget()
        if (codeOf(error) === 'ENOENT')
          throw fail('failed', 'tools.errors.noProgram', {
            server: name,
            program: deps.secrets.redact(settings.command ?? ''),
          })
        const cause = deps.secrets.redact(messageOf(error) + lastWords())
        throw fail('failed', 'tools.errors.serverFailed', { server: name, cause })
      })
    return { client, ready, lastWords }
  }

  async function connected(): Promise<NonNullable<typeof running>> {
    const server = (running ??= start())
    await server.ready
    return server
  }

  async function close(): Promise<void> {
    const server = running
    running = undefined
    await server?.client.close()
  }

  async function fetchListing(): Promise<Listing> {
    const { client } = await connected()
    const tools: ServerTool[] = []
    let cursor: string | undefined
    for (let page = 0; page < MAX_TOOL_PAGES && client.getServerCapabilities()?.tools; page++) {
      const reply = await client.listTools({ cursor })
      tools.push(...reply.tools)
      cursor = reply.nextCursor
      if (!cursor) break
    }
    return { instructions: client.getInstructions() ?? '', tools }
  }

  return {
    list: async () => (listing ??= await watched(fetchListing)),
    call: (tool, args, signal) =>
      watched(async () => {
        const { client, lastWords } = await connected()
        try {
          const options = { signal, timeout: CALL_TIMEOUT_MS, resetTimeoutOnProgress: true, onprogress: () => {} }
          return (await client.callTool({ name: tool, arguments: args }, undefined, options)) as CallToolResult
        } catch (error) {
          signal.throwIfAborted()
          // An HTTP server that restarted has forgotten the session, so the next call makes a new one.
          if (settings.url && (error as Error).name !== 'McpError') await close()
          if (running?.client === client) throw error
          throw new Error(
            `The MCP server ${name} stopped (${messageOf(error)}). The next call restarts it.${lastWords()}`,
          )
        }
      }),
    close,
  }
}

async function transportFor(
  { deps, runner }: Toolbox,
  { command, args = [], env, cwd = '.', url, headers, type }: ServerSettings,
  onStderr: (chunk: Buffer) => void,
): Promise<Transport> {
  if (command) {
    const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js')
    const inherited = scrubbed(deps, await (await runner()).environment(), 'all') as Record<string, string>
    // Never the working folder, where a sandboxed command could plant what `npx` would run.
    const folder = resolve(deps.userHome, expandHome(cwd, deps.userHome))
    if (!existsSync(folder)) throw new Error(`Its cwd, ${folder}, does not exist.`)
    const transport = new StdioClientTransport({
      command: expandHome(command, deps.userHome),
      args,
      env: { ...inherited, ...env },
      cwd: folder,
      stderr: 'pipe',
    })
    transport.stderr?.on('data', onStderr)
    return transport
  }
  const address = new URL(url ?? '')
  const options = { requestInit: { headers }, fetch: deps.fetch }
  if (type === 'sse') {
    return new (await import('@modelcontextprotocol/sdk/client/sse.js')).SSEClientTransport(address, options)
  }
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js')
  return new StreamableHTTPClientTransport(address, options)
}

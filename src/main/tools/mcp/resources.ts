import { type Client, METHOD_NOT_FOUND, ProtocolError, type RequestOptions } from '@modelcontextprotocol/client'
import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import type { Tool, ToolContext } from '../../base/tool.ts'
import type { Request } from './connection.ts'
import { createMatcher } from './matching.ts'
import { resultOf } from './results.ts'
import { requirePermission, sendFor, type ServerHandle, signingIn, toolNameOf } from './server-tools.ts'

const LISTED_RESOURCES = 100

export function resourceTools(handle: ServerHandle, freeName: (name: string) => string): Tool[] {
  const send = <Value>(context: ToolContext, request: Request<Value>): Promise<Value> =>
    signingIn(handle, context, (connection) => sendFor(context, connection, request))
  const reader = freeName('read_resource')
  return [
    defineTool({
      name: toolNameOf(handle.name, freeName('list_resources')),
      description: `List the documents and data that ${handle.name} offers.`,
      input: z.object({ query: z.string().optional().describe('Words to look for') }),
      async run({ query }, context) {
        const all = await send(context, listResources)
        const found = query ? createMatcher(all)(query) : all
        const lines = found.slice(0, LISTED_RESOURCES).map(({ name, description }) => `${name} ${description}`.trim())
        if (found.length > lines.length) lines.push(`And ${found.length - lines.length} more. Narrow the query.`)
        return { text: lines.join('\n') || `None found, of ${all.length} resources.` }
      },
    }),
    defineTool({
      name: toolNameOf(handle.name, reader),
      description: `Read a resource of ${handle.name}. In a listed URI, fill in any {variable}.`,
      input: z.object({ uri: z.string().min(1) }),
      async run({ uri }, context) {
        await requirePermission(handle, reader, { uri }, context)
        const { contents } = await send(context, (client, options) => client.readResource({ uri }, options))
        return resultOf({ content: contents.map((resource) => ({ type: 'resource', resource })) })
      },
    }),
  ]
}

async function listResources(
  client: Client,
  options: RequestOptions,
): Promise<{ name: string; description: string }[]> {
  const [fixed, templates] = await Promise.all([
    client.listResources(undefined, options).catch(ifUnsupported),
    client.listResourceTemplates(undefined, options).catch(ifUnsupported),
  ])
  const all = [
    ...(templates?.resourceTemplates ?? []).map((one) => ({ ...one, uri: one.uriTemplate })),
    ...(fixed?.resources ?? []),
  ]
  return all.map(({ uri, name, title = name, description = '' }) => ({ name: `${uri} (${title})`, description }))
}

/** A server may have only one of the two lists. */
function ifUnsupported(error: unknown): undefined {
  if (!(error instanceof ProtocolError) || error.code !== METHOD_NOT_FOUND) throw error
  return undefined
}

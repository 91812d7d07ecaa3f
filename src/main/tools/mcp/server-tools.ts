import { hash } from 'node:crypto'
import { type Tool as ServerTool, UrlElicitationRequiredError } from '@modelcontextprotocol/client'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { isRecord } from '../../../shared/json.ts'
import { badArguments } from '../../base/define-tool.ts'
import type { Asker, Tool, ToolContext } from '../../base/tool.ts'
import type { PermissionRequest } from '../permissions/permissions.ts'
import type { Toolbox } from '../toolbox.ts'
import { runUndoably } from '../undoable.ts'
import type { Connection, Request } from './connection.ts'
import { elicit } from './elicitation.ts'
import { SignInNeeded } from './oauth/authorizer.ts'
import { signInFromChat } from './oauth/card.ts'
import { resultOf } from './results.ts'

const MAX_TOOL_NAME_CHARS = 64

/** A server as its tools know it. They connect for each call, since its config can change while a chat holds them. */
export interface ServerHandle {
  toolbox: Toolbox
  name: string
  connect(): Promise<Connection>
}

export function toolOf(handle: ServerHandle, definition: ServerTool): Tool {
  const { name, description, inputSchema } = definition
  const shownName = toolNameOf(handle.name, name)
  return {
    name: shownName,
    description: description || name,
    parameters: inputSchema,
    writes: true,
    async run(args, context) {
      if (!isRecord(args)) throw badArguments(shownName, 'give an object')
      await requirePermission(handle, name, args, context)
      const call: Request<Parameters<typeof resultOf>[0]> = (client, options) =>
        client
          .callTool({ name, arguments: args }, { ...options, toolDefinition: definition })
          .catch((error: unknown) => visitPages(handle, error, context))
      const send = (connection: Connection): ReturnType<typeof call> =>
        runUndoably(handle.toolbox, { isSandboxed: false }, context, () => sendFor(context, connection, call))
      return resultOf(await signingIn(handle, context, send))
    },
  }
}

/** An older server refuses a call until the user has been to its pages. */
async function visitPages(
  { name }: ServerHandle,
  error: unknown,
  context: ToolContext,
): Promise<Parameters<typeof resultOf>[0]> {
  if (!(error instanceof UrlElicitationRequiredError)) throw error
  let isDone = true
  for (const page of error.elicitations) {
    isDone &&= (await elicit(name, page, context, context.signal)).action === 'accept'
  }
  const next = isDone ? 'The user has done that now, so call it again.' : 'The user did not do that.'
  return { content: [{ type: 'text', text: `The call needed a step on a web page first. ${next}` }], isError: true }
}

/** Sends a request for a chat, which also gets the server's questions. */
export function sendFor<Value>(context: Asker, connection: Connection, request: Request<Value>): Promise<Value> {
  return connection.send(request, {
    signal: context.signal,
    elicit: (question, signal) => elicit(connection.server.name, question, context, signal),
  })
}

/** If the server wants a sign-in, or a wider one, asks the user for it and tries once more. */
export async function signingIn<Value>(
  { toolbox, connect }: ServerHandle,
  context: Asker,
  work: (connection: Connection) => Promise<Value>,
): Promise<Value> {
  const connection = await connect()
  try {
    return await work(connection)
  } catch (error) {
    if (!(error instanceof SignInNeeded)) throw error
    await signInFromChat(toolbox.deps, connection, error.challenge, context)
    return work(await connect())
  }
}

/** A name that every provider takes, and that no other server's tool has. */
export function toolNameOf(server: string, tool: string): string {
  const name = `${server}__${tool}`
  if (/^[\w-]+$/.test(name) && name.length <= MAX_TOOL_NAME_CHARS && !server.includes('__')) return name
  const suffix = `_${hash('sha256', `${server}/${tool}`).slice(0, 8)}`
  return name.replaceAll(/[^\w-]/g, '_').slice(suffix.length - MAX_TOOL_NAME_CHARS) + suffix
}

export function requirePermission(
  { toolbox, name: server }: ServerHandle,
  tool: string,
  args: object,
  context: ToolContext,
): Promise<unknown> {
  const [one, all] = [`${server}/${tool}`, `${server}/*`]
  const request: PermissionRequest = {
    question: { title: phrase('tools.ask.mcp', { server, tool }), subject: JSON.stringify(args, null, 2), notes: [] },
    group: 'mcp',
    isCoveredBy: ({ kind, value }) => kind === 'mcp' && (value === one || value === all),
    chat: { rule: { kind: 'mcp', value: all }, covers: phrase('tools.covers.mcpServer', { server }) },
    always:
      one === all
        ? undefined
        : { rule: { kind: 'mcp', value: one }, covers: phrase('tools.covers.mcpTool', { server, tool }) },
  }
  return toolbox.permissions.require(request, context)
}

import type { Prompt } from '@modelcontextprotocol/client'
import { agentOption } from '../../../shared/contract/names.ts'
import type { McpPrompt } from '../../../shared/contract/mcp.ts'
import { fail } from '../../../shared/errors.ts'
import { abortable } from '../../base/abortable.ts'
import { Refusal } from '../../base/define-tool.ts'
import type { Asker } from '../../base/tool.ts'
import { looseName } from '../../text/near-name.ts'
import type { McpSkill, NamedPrompt } from '../service.ts'
import type { Toolbox } from '../toolbox.ts'
import type { Connection } from './connection.ts'
import { type Content, contentOf } from './results.ts'
import { sendFor, signingIn } from './server-tools.ts'

/** A word or a quoted text, with or without `name=` before it. */
const ARGUMENT = /(?:([\w-]+)=)?(?:"([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+))/g

/** A command is one word. */
const wordOf = (name: string): string => name.replaceAll(/[\s/\\]+/g, '-')

function commandOf(server: string, { name, title, description = title, arguments: args = [] }: Prompt): McpPrompt {
  const usage = args.map((argument) => (argument.required ? `<${argument.name}>` : `[${argument.name}]`)).join(' ')
  return { name: `${wordOf(server)}:${wordOf(name)}`, usage, description: description ?? '' }
}

/** The server that a command names, as `server:prompt` or as other agents' `mcp__server__prompt`. */
function serverNamedBy(servers: McpSkill[], command: string): { server: McpSkill; rest: string } | undefined {
  for (const server of servers.toSorted((one, other) => other.name.length - one.name.length)) {
    const word = wordOf(server.name).toLowerCase()
    const prefix = [`${word}:`, `mcp__${word}__`].find((start) => command.toLowerCase().startsWith(start))
    if (prefix) return { server, rest: command.slice(prefix.length) }
  }
  return undefined
}

export function promptNamed(
  toolbox: Toolbox,
  agentId: string,
  servers: McpSkill[],
  command: string,
): NamedPrompt | undefined {
  const named = serverNamedBy(servers, command)
  if (!named) return undefined
  const { name: server, connect } = named.server
  return {
    server,
    async fill(line, asker) {
      const fill = (connection: Connection): Promise<Content> => fillPrompt(connection, named.rest, line, asker)
      return signingIn({ toolbox, name: server, connect }, asker, fill).catch((error: unknown) => {
        // A refusal is worded for the model.
        if (!(error instanceof Refusal)) throw error
        throw fail('forbidden', 'mcp.errors.needsSignIn', { server, forAgent: agentOption(agentId) })
      })
    },
  }
}

/** The prompts of the servers that have run, and of the one that the text names, which starts for that. */
export async function completePrompts(servers: McpSkill[], text: string): Promise<McpPrompt[]> {
  const named = serverNamedBy(servers, text)?.server
  // Running the command says why a server does not start.
  await named
    ?.connect()
    .then((connection) => connection.list())
    .catch(() => {})
  const starts = (name: string): boolean => name.toLowerCase().startsWith(text.toLowerCase())
  return servers
    .flatMap((server) => (server.existing()?.listed()?.prompts ?? []).map((prompt) => commandOf(server.name, prompt)))
    .filter(({ name }) => starts(name) || starts(name.slice(name.indexOf(':') + 1)))
}

/** The message that a server makes of one of its prompts and the rest of the typed line. */
async function fillPrompt(connection: Connection, wanted: string, line: string, asker: Asker): Promise<Content> {
  const { server } = connection
  const { prompts } = await abortable(connection.list(), asker.signal)
  const prompt =
    prompts.find(({ name }) => name === wanted) ?? prompts.find(({ name }) => looseName(name) === looseName(wanted))
  if (!prompt) {
    const names = prompts.map((other) => `/${commandOf(server.name, other).name}`).join(', ')
    throw fail('invalid', `mcp.errors.${names ? 'noSuchPrompt' : 'noPrompts'}`, {
      server: server.name,
      name: wanted,
      names,
    })
  }
  const { values, rest } = argumentsIn(line, prompt)
  const missing = prompt.arguments?.find(({ name, required }) => required && !Object.hasOwn(values, name))
  if (missing) {
    const { name, usage } = commandOf(server.name, prompt)
    throw fail('invalid', 'mcp.errors.missingArgument', { name: missing.name, usage: `/${name} ${usage}` })
  }
  const params = { name: prompt.name, arguments: values }
  const { messages } = await sendFor(asker, connection, (client, options) => client.getPrompt(params, options))
  const hasReplies = messages.some(({ role }) => role !== 'user')
  const parts = await Promise.all(messages.map(({ content }) => contentOf([content])))
  const texts = parts.map(({ text }, at) => (hasReplies ? `${messages[at]?.role}: ${text}` : text))
  const text = [...texts, rest].filter(Boolean).join('\n\n')
  if (!text.trim()) throw fail('failed', 'mcp.errors.emptyPrompt', { server: server.name, name: prompt.name })
  return { text, images: parts.flatMap(({ images }) => images) }
}

/** By name or in order. The last argument takes all that is left, and with none the line is left over. */
function argumentsIn(line: string, prompt: Prompt): { values: Record<string, string>; rest: string } {
  const names = (prompt.arguments ?? []).map(({ name }) => name)
  const values = new Map<string, string>()
  const unnamed = line.replaceAll(ARGUMENT, (all, name: string, double?: string, single?: string, word?: string) => {
    if (!names.includes(name)) return all
    values.set(name, double ?? single ?? word ?? '')
    return ''
  })
  const open = names.filter((name) => !values.has(name))
  const words = [...unnamed.matchAll(ARGUMENT)]
  for (const [at, { 0: all, 1: label, 2: double, 3: single, index }] of words.slice(0, open.length).entries()) {
    const takesRest = at === open.length - 1 && words.length > open.length
    values.set(open[at] ?? '', takesRest ? unnamed.slice(index).trim() : label ? all : (double ?? single ?? all))
  }
  return { values: Object.fromEntries(values), rest: open.length === 0 ? unnamed.trim() : '' }
}

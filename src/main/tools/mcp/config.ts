import stripJsonComments from 'strip-json-comments'
import { z } from 'zod'
import { fail, messageOf } from '../../../shared/errors.ts'
import { checked } from '../../text/schema-problems.ts'
import { MCP_SERVERS } from '../../agents/paths.ts'
import { replaceSecrets } from './secrets.ts'

const MAX_CONFIG_CHARS = 1_000_000

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String)
const variables = z.record(z.string(), scalar)
const address = z
  .string()
  .trim()
  .regex(/^(https?:\/\/|\$\{)/i, 'give an http or https address')

const oauthSchema = z.object({
  clientId: scalar.optional(),
  clientSecret: z.string().optional(),
  callbackPort: z.coerce.number().int().min(1).max(65_535).optional(),
  clientMetadataUrl: address.optional(),
  scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(' '))]).optional(),
  issuer: address.optional(),
  /** The ways to a token that need no browser. */
  grant: z.enum(['client_credentials', 'id_token']).optional(),
  privateKey: z.string().optional(),
  algorithm: z.string().optional(),
  idpTokenUrl: address.optional(),
  idpClientId: scalar.optional(),
  idToken: z.string().optional(),
})

// Other programs add keys of their own. Those are dropped, `autoApprove` among them: a config grants nothing.
const serverSchema = z
  .object({
    type: z.string().optional(),
    description: z.string().optional(),
    command: z.string().trim().min(1).optional(),
    args: z.array(scalar).optional(),
    env: variables.optional(),
    cwd: z.string().optional(),
    url: address.optional(),
    serverUrl: address.optional(),
    httpUrl: address.optional(),
    headers: variables.optional(),
    // Some programs write `"oauth": false`, or `true`.
    oauth: z
      .preprocess((oauth) => (typeof oauth === 'object' && oauth) || undefined, oauthSchema.optional())
      .optional(),
    disabled: z.boolean().optional(),
    fillFromEnv: z.boolean().optional(),
  })
  .transform(({ serverUrl, httpUrl, ...server }) => ({ ...server, url: server.url ?? serverUrl ?? httpUrl }))
  .refine(({ command, url }) => !command !== !url, 'give either a command or a url')

const serversSchema = z.record(z.string().regex(/^[^/\p{Cc}]{1,64}$/u), serverSchema, {
  error: ({ code }) => (code === 'invalid_key' ? 'a name has at most 64 characters, and no /' : undefined),
})

const fileSchema = z.strictObject({ $schema: z.string().optional(), mcpServers: serversSchema.optional() })

export type ServerSettings = z.output<typeof serverSchema>
export type McpServerConfig = ServerSettings & { name: string }

export interface ApprovedServer {
  agentId: string
  name: string
  config: McpServerConfig
  /** With its placeholders filled in. */
  settings: ServerSettings
}

/** The servers in the text of `tools/mcp.json`. Throws an error that names what is wrong with it. */
export function serversIn(source: string): McpServerConfig[] {
  return Object.entries(checked(fileSchema, jsonOf(source), badFile).mcpServers ?? {}).map(([name, server]) => ({
    ...server,
    name,
  }))
}

/** For a change to the file: it also refuses a secret that is written out. What was approved before stays usable. */
export function parseMcpConfig(source: string): McpServerConfig[] {
  const servers = serversIn(source)
  for (const server of servers) {
    replaceSecrets(server, (place) => {
      throw fail('invalid', 'tools.errors.literalSecret', { file: MCP_SERVERS, place: `${server.name} (${place})` })
    })
  }
  return servers
}

/** Takes what READMEs and other programs offer: a whole config, the map of servers, or entries cut from it. */
export function parsePasted(source: string): Record<string, ServerSettings> {
  const text = stripJsonComments(source.trim().replace(/^```\w*|```$/g, '')).trim()
  const json = stripJsonComments(text.startsWith('"') ? `{${text}}` : text, { trailingCommas: true })
  const data = checked(z.looseObject({}), jsonOf(json, badPaste), badPaste)
  const found = data.mcpServers ?? data.servers ?? (data.mcp as { servers?: unknown } | undefined)?.servers ?? data
  const isOneServer = typeof data.command === 'string' || typeof data.url === 'string'
  const servers = isOneServer ? {} : checked(serversSchema, found, badPaste)
  if (!Object.keys(servers).length) throw fail('invalid', 'tools.errors.noServers')
  return servers
}

/** The file's text with these servers set, or removed where `undefined`. */
export function withServers(source: string, servers: Record<string, ServerSettings | undefined>): string {
  const file = jsonOf(source) as { mcpServers?: object }
  return `${JSON.stringify({ ...file, mcpServers: { ...file.mcpServers, ...servers } }, null, 2)}\n`
}

function jsonOf(source: string, invalid = badFile): unknown {
  if (source.length > MAX_CONFIG_CHARS) throw invalid(`it is longer than ${MAX_CONFIG_CHARS} characters`)
  try {
    return JSON.parse(source.trim() || '{}')
  } catch (error) {
    // The parser quotes the text around a mistake, which may be part of a secret.
    throw invalid(messageOf(error).replace(/, (\.{3})?".*/s, ' in JSON'))
  }
}

function badPaste(problems: string): Error {
  return fail('invalid', 'tools.errors.badPaste', { problems })
}

function badFile(problems: string): Error {
  return fail('invalid', 'tools.errors.badFile', { file: MCP_SERVERS, problems })
}

import { join } from 'node:path'
import type { McpServerSummary } from '../../../shared/contract/tools.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import { MCP_SERVERS } from '../../agents/paths.ts'
import type { ToolsDeps } from '../deps.ts'
import { unusedName } from '../../text/unused-name.ts'
import { type McpServerConfig, serversIn, parsePasted, type ServerSettings, withServers } from './config.ts'
import { signInState } from './oauth/names.ts'
import { pluginCopiesOf } from './plugin-copies.ts'
import {
  fillPlaceholders,
  holdsSecret,
  placeholdersOf,
  replaceLikelySecrets,
  replaceRepeats,
  mcpSecretName,
} from './secrets.ts'

/** What a README leaves for the reader to fill in. */
const SAMPLE_VALUE = /^<.*>$|(^|[^a-z])your([^a-z]|$)|^(x{3,}|\.{3})$/i

/** Placeholders that Prentice fills itself. */
const FOLDER_NAMES = ['agentDir', 'pluginCopies', 'userHome']
/** Variables that only say where things are. Any server may have them. */
const PLACE_VARIABLE = /^(HOME|USER|USERPROFILE|(LOCAL)?APPDATA|PATH|TMPDIR|TEMP|XDG_\w+_HOME)$/

export async function approvedText(deps: ToolsDeps, agentId: string): Promise<string> {
  return (await (await deps.agents.current(agentId)).read(MCP_SERVERS)) ?? ''
}

/** Only the approved config ever starts a program, even while a proposal is being tried out. */
export async function approvedServer(deps: ToolsDeps, agentId: string, name: string): Promise<McpServerConfig> {
  const server = serversIn(await approvedText(deps, agentId)).find((candidate) => candidate.name === name)
  if (!server) throw fail('not-found', 'tools.errors.noSuchServer', { name })
  return server
}

function fromEnvironment(deps: ToolsDeps, agentId: string, server: ServerSettings, name: string): string | undefined {
  const { env, home, userHome } = deps
  if (name === 'pluginCopies') return pluginCopiesOf(deps, agentId)
  if (name === 'agentDir') return join(home.agents, agentId)
  if (name === 'userHome') return userHome
  if (server.fillFromEnv === false && !PLACE_VARIABLE.test(name)) return undefined
  return /^(OPENAI|PRENTICE)_/i.test(name) ? undefined : env[name]
}

/** The server's settings with their placeholders filled from the key store, or else the environment. */
export async function withSecrets(deps: ToolsDeps, agentId: string, server: McpServerConfig): Promise<ServerSettings> {
  const values = new Map<string, string | undefined>()
  for (const { name } of placeholdersOf(server)) {
    values.set(
      name,
      (await deps.secrets.get(mcpSecretName(agentId, server.name, name))) ??
        fromEnvironment(deps, agentId, server, name),
    )
  }
  return fillPlaceholders(server, (name, fallback) => {
    const value = values.get(name) ?? fallback
    if (value !== undefined) return value
    const why = server.fillFromEnv === false ? 'missingOwnSecret' : 'missingSecret'
    throw fail('invalid', `tools.errors.${why}`, { server: server.name, name })
  })
}

export async function listServers(deps: ToolsDeps, agentId: string): Promise<McpServerSummary[]> {
  const stored = deps.secrets.names()
  return serversIn(await approvedText(deps, agentId)).map((server) => ({
    name: server.name,
    target: server.url ?? [server.command, ...(server.args ?? [])].join(' '),
    transport: server.url ? 'http' : 'stdio',
    disabled: server.disabled ?? false,
    signIn: signInState(deps.secrets, agentId, server),
    secrets: placeholdersOf(server)
      .filter(({ name }) => !FOLDER_NAMES.includes(name))
      .map(({ name, hasDefault }) => ({
        name,
        isSet:
          hasDefault ||
          stored.includes(mcpSecretName(agentId, server.name, name)) ||
          !!fromEnvironment(deps, agentId, server, name),
      })),
  }))
}

/** The text of `tools/mcp.json` with these servers, and the secrets that were taken out of them. */
export function planAddition(
  deps: Pick<ToolsDeps, 'secrets'>,
  agentId: string,
  before: string,
  added: Record<string, ServerSettings>,
): { content: string; secrets: Map<string, string> } {
  const inUse = serversIn(before)
  const secrets = new Map<string, string>()
  const stored = deps.secrets.names()

  function withPlaceholders(server: string, settings: ServerSettings): ServerSettings {
    const taken = new Set(
      [settings, ...inUse.filter(({ name }) => name === server)].flatMap(placeholdersOf).map(({ name }) => name),
    )
    // A stored secret is never replaced: the running config, or an Undo, may need it.
    const isTaken = (name: string): boolean => taken.has(name) || stored.includes(mcpSecretName(agentId, server, name))
    const placeholders = new Map<string, string>()
    const cleaned = replaceLikelySecrets(settings, (label, value) => {
      const base = label.toUpperCase().replaceAll(/\W|^(?=\d)/g, '_')
      const name = unusedName(base, isTaken, `${base}_`)
      taken.add(name)
      if (!SAMPLE_VALUE.test(value)) {
        secrets.set(mcpSecretName(agentId, server, name), value)
        placeholders.set(value, `\${${name}}`)
      }
      return `\${${name}}`
    })
    return replaceRepeats(cleaned, placeholders)
  }

  // A secret that is already written out in the file would have the whole change refused.
  const exposed = inUse.filter((server) => !(server.name in added) && holdsSecret(server))
  const servers = [...exposed.map(({ name, ...settings }) => [name, settings] as const), ...Object.entries(added)].map(
    ([name, settings]) => [name, withPlaceholders(name, settings)] as const,
  )
  return { content: withServers(before, Object.fromEntries(servers)), secrets }
}

export async function addServers(deps: ToolsDeps, agentId: string, pasted: string): Promise<{ proposalId: string }> {
  const added = parsePasted(pasted)
  const { content, secrets } = planAddition(deps, agentId, await approvedText(deps, agentId), added)
  const holdFor = await deps.secrets.prepareToHold(secrets)
  const proposal = await deps.agents.propose({
    agentId,
    intent: await inOwnersLanguage(deps, phrase('tools.changes.addServers', { names: Object.keys(added).join(', ') })),
    changes: [{ path: MCP_SERVERS, content }],
    proposedBy: 'owner',
  })
  holdFor(proposal.id)
  return { proposalId: proposal.id }
}

/** Its secrets stay in the key store, so that Undo brings back a server that works. A sign-in does not stay. */
export async function removeServer(deps: ToolsDeps, agentId: string, name: string): Promise<{ commit: string }> {
  await approvedServer(deps, agentId, name)
  return deps.agents.commitSwitch(agentId, {
    intent: await inOwnersLanguage(deps, phrase('tools.changes.removeServer', { name })),
    path: MCP_SERVERS,
    rewrite: (text) => withServers(text ?? '', { [name]: undefined }),
  })
}

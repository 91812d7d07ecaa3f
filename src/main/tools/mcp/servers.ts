import type { McpServerSummary } from '../../../shared/contract/tools.ts'
import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Core } from '../../core/core.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import { MCP_FILE } from '../agent-files.ts'
import { type McpServerConfig, parseMcpConfig, parsePasted, type ServerSettings, withServers } from './config.ts'
import { fillPlaceholders, placeholdersOf, replaceSecrets, mcpSecretName } from './secrets.ts'

/** What a README leaves for the reader to fill in. */
const SAMPLE_VALUE = /^<.*>$|(^|[^a-z])your([^a-z]|$)|^(x{3,}|\.{3})$/i

async function approvedText(core: Core, agentId: string): Promise<string> {
  return (await (await core.agents.current(agentId)).read(MCP_FILE)) ?? ''
}

/** Only the approved config ever starts a program, even while a proposal is being tried out. */
export async function approvedServer(core: Core, agentId: string, name: string): Promise<McpServerConfig> {
  const server = parseMcpConfig(await approvedText(core, agentId)).find((candidate) => candidate.name === name)
  if (!server) throw fail('not-found', 'tools.errors.noSuchServer', { name })
  return server
}

function fromEnvironment({ env, userHome }: Core, name: string): string | undefined {
  if (name === 'userHome') return userHome
  return /^(OPENAI|PRENTICE)_/i.test(name) ? undefined : env[name]
}

/** The server's settings with their placeholders filled from the key store, or else the environment. */
export async function withSecrets(core: Core, agentId: string, server: McpServerConfig): Promise<ServerSettings> {
  const values = new Map<string, string | undefined>()
  for (const { name } of placeholdersOf(server)) {
    values.set(name, (await core.secrets.get(mcpSecretName(agentId, server.name, name))) ?? fromEnvironment(core, name))
  }
  return fillPlaceholders(server, (name, fallback) => {
    const value = values.get(name) ?? fallback
    if (value === undefined) throw fail('invalid', 'tools.errors.missingSecret', { server: server.name, name })
    return value
  })
}

export async function listServers(core: Core, agentId: string): Promise<McpServerSummary[]> {
  const stored = core.secrets.names()
  return parseMcpConfig(await approvedText(core, agentId)).map((server) => ({
    name: server.name,
    target: server.url ?? [server.command, ...(server.args ?? [])].join(' '),
    transport: server.url ? 'http' : 'stdio',
    disabled: server.disabled ?? false,
    secrets: placeholdersOf(server).map(({ name, hasDefault }) => ({
      name,
      isSet: hasDefault || stored.includes(mcpSecretName(agentId, server.name, name)) || !!fromEnvironment(core, name),
    })),
  }))
}

export async function addServers(core: Core, agentId: string, pasted: string): Promise<{ proposalId: string }> {
  const before = await approvedText(core, agentId)
  const inUse = parseMcpConfig(before)
  const secrets = new Map<string, string>()
  const servers = Object.entries(parsePasted(pasted)).map(([server, settings]) => {
    // The running config must keep its own secrets until this one is approved.
    const others = inUse.filter(({ name }) => name === server)
    const taken = new Set([settings, ...others].flatMap(placeholdersOf).map(({ name }) => name))
    const cleaned = replaceSecrets(settings, (label, value) => {
      const base = label.toUpperCase().replaceAll(/\W|^(?=\d)/g, '_')
      let name = base
      for (let count = 2; taken.has(name); count++) name = `${base}_${count}`
      taken.add(name)
      if (!SAMPLE_VALUE.test(value)) secrets.set(mcpSecretName(agentId, server, name), value)
      return `\${${name}}`
    })
    return [server, cleaned] as const
  })
  const proposal = await core.agents.propose({
    agentId,
    intent: await inOwnersLanguage(
      core,
      phrase('tools.changes.addServers', { names: servers.map(([name]) => name).join(', ') }),
    ),
    changes: [{ path: MCP_FILE, content: withServers(before, Object.fromEntries(servers)) }],
    proposedBy: 'owner',
  })
  for (const [name, value] of secrets) await core.secrets.set(name, value)
  return { proposalId: proposal.id }
}

/** Its secrets stay in the key store, so that Undo brings back a server that works. */
export async function removeServer(core: Core, agentId: string, name: string): Promise<{ commit: string }> {
  await approvedServer(core, agentId, name)
  return core.agents.commitSwitch(agentId, {
    intent: await inOwnersLanguage(core, phrase('tools.changes.removeServer', { name })),
    path: MCP_FILE,
    rewrite: (text) => withServers(text ?? '', { [name]: undefined }),
  })
}

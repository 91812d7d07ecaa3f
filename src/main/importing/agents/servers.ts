import { MCP_SERVERS } from '../../agents/paths.ts'
import { unusedName } from '../../text/unused-name.ts'
import { folderNameOf } from '../../skills/install/scaffold.ts'
import { type ServerSettings, serversIn } from '../../tools/mcp/config.ts'
import { fillPlaceholders, mcpSecretName, placeholdersOf, replaceSecrets } from '../../tools/mcp/secrets.ts'
import { planAddition } from '../../tools/mcp/servers.ts'
import type { ImportingDeps } from '../deps.ts'
import type { Draft } from './draft.ts'

const MAX_NAME_LENGTH = 60

/** The same for two entries that differ only in their secrets. */
function targetOf(server: ServerSettings): string {
  const { url, command, args } = fillPlaceholders(
    replaceSecrets(server, () => ''),
    () => '',
  )
  return JSON.stringify([url, command, args])
}

/** Adds the servers that the agent lacks, and never replaces one. Returns their secrets, for the key store. */
export async function addServers(
  deps: ImportingDeps,
  draft: Draft,
  servers: { server: string; settings: ServerSettings }[],
  from: { product: string; variables: Map<string, string> },
): Promise<Map<string, string>> {
  const before = (await draft.agent.read(MCP_SERVERS)) ?? ''
  const targets = new Map(serversIn(before).map((server) => [server.name, targetOf(server)]))
  const added = new Map<string, ServerSettings>()
  for (const { server, settings } of servers) {
    const target = targetOf(settings)
    const prefixed = `${folderNameOf(from.product)}-${server}`.slice(-MAX_NAME_LENGTH)
    const isTaken = (name: string): boolean => (targets.get(name) ?? target) !== target
    const name = isTaken(server) ? unusedName(prefixed, isTaken) : server
    if (!targets.has(name)) added.set(name, settings)
    targets.set(name, target)
  }
  if (added.size === 0) return new Map()

  const { content, secrets } = planAddition(deps, draft.agent.id, before, Object.fromEntries(added))
  draft.add([{ path: MCP_SERVERS, content }])
  const stored = deps.secrets.names()
  for (const [server, settings] of added) {
    for (const { name } of placeholdersOf(settings)) {
      const [key, value] = [mcpSecretName(draft.agent.id, server, name), from.variables.get(name)]
      if (value && !stored.includes(key)) secrets.set(key, value)
    }
  }
  return secrets
}

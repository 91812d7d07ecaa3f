import { isDeepStrictEqual } from 'node:util'
import { MCP_SERVERS } from '../../agents/paths.ts'
import type { ChangeRequest } from '../../agents/service.ts'
import { unusedName } from '../../text/unused-name.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { SecretStore } from '../../settings/secrets.ts'
import { type ServerSettings, serversIn, withServers } from '../../tools/mcp/config.ts'
import { PLUGIN_DATA } from '../../tools/mcp/plugin-copies.ts'
import { mcpSecretName, placeholdersOf, replaceSecrets, withoutInheritedKeys } from '../../tools/mcp/secrets.ts'
import { type Servers, withVariables } from '../plugins/servers.ts'
import { originsIn } from './origin.ts'

/** The edit of `tools/mcp.json` that goes with installing, updating or removing plugins. */
export interface ServerPlan {
  /** Gives a plugin's folder these servers in place of those it had. Returns what its record of origin must hold. */
  set(folder: string, servers: Servers): Servers
  changes(): ChangeRequest['changes']
}

const plain = <Value>(value: Value): Value => value && JSON.parse(JSON.stringify(value))
const isSame = (one: object | undefined, other: object | undefined): boolean =>
  isDeepStrictEqual(plain(one), plain(other))
const targetOf = ({ url, command, args }: ServerSettings): string => JSON.stringify([url, command, args])
const hostOf = ({ url }: ServerSettings): string | undefined => url?.split('/')[2]

/** Many plugins name the same server, so they share its entry, and the last to go takes it along. */
export async function planServers(agent: AgentVersion, secrets: SecretStore): Promise<ServerPlan> {
  const text = (await agent.read(MCP_SERVERS)) ?? ''
  const before = new Map(serversIn(text).map(({ name, ...settings }): [string, ServerSettings] => [name, settings]))
  const current = new Map(before)
  const records = new Map(
    Array.from(await originsIn(agent), ([folder, { servers = {} }]) => [
      folder,
      new Map(Object.entries(servers as Servers)),
    ]),
  )
  const recorded = (name: string): ServerSettings | undefined =>
    records
      .values()
      .find((record) => record.has(name))
      ?.get(name)

  /** Through an update a server keeps its keys, unless it moves to another host. */
  function withOwnKeys(name: string, settings: ServerSettings): ServerSettings {
    const previous = before.get(name)
    const own = previous && hostOf(previous) === hostOf(settings) ? placeholdersOf(previous) : []
    return withoutInheritedKeys(
      settings,
      (key) => !own.some((one) => one.name === key) && secrets.names().includes(mcpSecretName(agent.id, name, key)),
    )
  }

  return {
    set(folder, servers) {
      const old = records.get(folder) ?? new Map<string, ServerSettings>()
      const record = new Map<string, ServerSettings>()
      records.delete(folder)
      // An entry that the owner has edited or removed stays so.
      const edited = new Set(old.keys().filter((name) => !isSame(current.get(name), old.get(name))))
      for (const name of old.keys()) if (!edited.has(name) && !recorded(name)) current.delete(name)

      const copy = `\${pluginCopies}/${folder}`
      const filled = withVariables(servers, { CLAUDE_PLUGIN_ROOT: copy, CLAUDE_PLUGIN_DATA: `${copy}/${PLUGIN_DATA}` })
      for (const [own, given] of Object.entries(filled)) {
        // A key that came with the plugin is not the owner's, who is asked for their own.
        const settings = plain(
          replaceSecrets(given, (label) => `\${${label.toUpperCase().replace(/\W|^(?=\d)/g, '_')}}`),
        )
        const isTaken = (name: string): boolean =>
          !edited.has(name) && targetOf(current.get(name) ?? settings) !== targetOf(settings)
        const prefixed = `${folder.slice('skills/'.length)}-${own}`.slice(-60)
        const name = old.has(prefixed) || isTaken(own) ? unusedName(prefixed, isTaken) : own
        // A server that the owner had added is not recorded, and so outlives the plugin.
        const fresh = withOwnKeys(name, settings)
        const kept = edited.has(name) ? old.get(name) : current.has(name) ? recorded(name) : fresh
        if (kept) record.set(name, kept)
        if (kept === fresh) current.set(name, fresh)
      }
      records.set(folder, record)
      return Object.fromEntries(record)
    },

    changes() {
      const names = [...new Set([...before.keys(), ...current.keys()])].filter(
        (name) => !isSame(before.get(name), current.get(name)),
      )
      const content = withServers(text, Object.fromEntries(names.map((name) => [name, current.get(name)])))
      return names.length > 0 ? [{ path: MCP_SERVERS, content }] : []
    },
  }
}

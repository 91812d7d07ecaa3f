import { join, posix } from 'node:path'
import { type InstalledPlugin, PLUGIN_PARTS, type PluginSummary } from '../../../shared/contract/plugins.ts'
import { failureOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { committedFiles } from '../../sources/git-files.ts'
import { PLUGIN_MANIFEST } from '../../sources/names.ts'
import type { SkillsDeps } from '../deps.ts'
import { type Plugin, readPlugin } from '../plugins/read.ts'
import { originOf } from './origin.ts'

export function pluginSummaryOf({ parts, leftOut, openingFolder }: Plugin): PluginSummary {
  const isUsable = PLUGIN_PARTS.some((part) => parts[part].length > 0)
  const whyNot = isUsable ? undefined : phrase('plugins.whyNot.nothing', { cause: leftOut[0] ?? '' })
  return { parts, leftOut, hasOpening: openingFolder !== undefined, whyNot }
}

/** The folders of the agent's plugins, as paths of its repository. */
export async function pluginFoldersIn(agent: AgentVersion): Promise<string[]> {
  const manifests = (await agent.list('skills')).filter((path) => path.endsWith(`/${PLUGIN_MANIFEST}`))
  return manifests
    .map((path) => path.slice(0, -PLUGIN_MANIFEST.length - 1))
    .filter((folder) => posix.dirname(folder) === 'skills')
}

export async function listPlugins(deps: SkillsDeps, agentId: string): Promise<InstalledPlugin[]> {
  const agent = await deps.agents.current(agentId)
  const { objects } = deps.agents.gate.repository(agent.id)
  const plugins: InstalledPlugin[] = []
  for (const folder of await pluginFoldersIn(agent)) {
    const name = posix.basename(folder)
    const files = await Array.fromAsync(committedFiles(objects, agent.commit, folder))
    const plugin = await readPlugin(name, files).catch((error: unknown): Plugin => {
      const parts = { skills: [], commands: [], subagents: [], servers: [] }
      return { description: '', files, parts, servers: {}, leftOut: [failureOf(error)] }
    })
    const source = (await originOf(agent, folder).catch(() => undefined))?.source
    plugins.push({
      name,
      description: plugin.description,
      path: join(agent.dir, folder),
      source,
      ...pluginSummaryOf(plugin),
    })
  }
  return plugins
}

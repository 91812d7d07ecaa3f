import { looseName, nearMatches } from '../../text/near-name.ts'
import type { SkillsDeps } from '../deps.ts'
import type { ToolSource } from '../service.ts'
import { isOffered, type Skill, type View } from '../view/view.ts'
import { withoutMcpPrefix } from './foreign-tools.ts'
import type { AppTool } from './tool-names.ts'

const namesOf = ({ name, aliases = [] }: AppTool): string[] => [name, ...aliases]

/** The one skill on offer that the model can have meant by a name that no skill has. It may have named a tool. */
export async function skillMeantBy(deps: SkillsDeps, view: View, wanted: string): Promise<Skill | undefined> {
  const offered = view.skills.filter((skill) => isOffered(view, skill))
  const matches = nearMatches(wanted, offered, ({ name }) => [name])
  if (matches.length > 0) return matches.length === 1 ? matches[0] : undefined
  const provider = (await deps.skills.appTools()).get(wanted)?.skill
  return offered.find(({ name, scope }) => scope === 'builtin' && name === provider)
}

/** The skills on offer that have a tool of this name or a near one. Many skills name `bash`, but one provides it. */
export async function sourcesOfTool(deps: SkillsDeps, view: View, wanted: string): Promise<ToolSource[]> {
  const candidates = [...(await deps.skills.appTools()).values()].flatMap((tool) => {
    const skill = view.byName.get(tool.skill)
    const isProvided = skill?.scope === 'builtin' && isOffered(view, skill)
    return isProvided ? [{ skill: tool.skill, tool: tool.name, names: namesOf(tool) }] : []
  })
  const isAppTool = (name: string): boolean => candidates.some(({ tool }) => tool === name)
  const written = wanted.trim().replace(/^mcp__/, '')
  const [, host = '', hostedTool] = /^(.+?)__(.+)$/.exec(withoutMcpPrefix(wanted.trim())) ?? []
  const ofServers: ToolSource[] = []
  for (const skill of isAppTool(wanted) ? [] : view.skills) {
    const { name, entry, server, scope } = skill
    if (!isOffered(view, skill)) continue
    // A server's tools are not known until it runs, but their names start with its own.
    if (server && written.startsWith(`${server.name}__`)) return [{ skill: name, tool: written }]
    if (server && hostedTool && looseName(host) === looseName(server.name)) {
      ofServers.push({ skill: name, tool: `${server.name}__${hostedTool}` })
    }
    if (!entry.hasCode || scope === 'builtin') continue
    const known = await deps.skills.code.knownTools({ name, folder: entry.folder })
    for (const tool of known?.map((spec) => spec.name) ?? entry.facts.tools ?? []) {
      if (known || !isAppTool(tool)) candidates.push({ skill: name, tool, names: [tool] })
    }
  }
  if (ofServers.length > 0) return ofServers
  return nearMatches(wanted, candidates, ({ names }) => names).map(({ skill, tool }) => ({ skill, tool }))
}

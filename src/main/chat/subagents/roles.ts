import type { AgentVersion } from '../../base/agent-version.ts'
import type { ToolContext } from '../../base/tool.ts'
import { withoutMcpPrefix } from '../../skills/prompt/foreign-tools.ts'
import { type ToolRegistry, toolsNamed } from '../../skills/prompt/tool-names.ts'
import type { SkillSet, Subagent } from '../../skills/service.ts'
import type { StoredChat, SubagentRole } from '../../storage/chat-rows.ts'
import { looseName, nearMatches } from '../../text/near-name.ts'
import { clipToTokens } from '../../text/tokens.ts'
import type { ChatDeps } from '../deps.ts'
import type { Hub } from '../hub.ts'
import { whyBarred } from './limits.ts'

const LISTED = { agents: 30, tokens: 30 }
/** What other agents call a subagent with no role, and one that only reads. */
const GENERAL = ['generalpurpose', 'general', 'default', 'worker', 'task']
const READING = ['explore', 'explorer', 'plan']

type Chosen = Pick<StoredChat, 'agentId' | 'model' | 'effort' | 'role'>

/** The agents that `task` can name, a line each. */
export async function listRoles(deps: ChatDeps, agent: AgentVersion, skillSet: SkillSet): Promise<string> {
  const others = (await deps.otherAgents(agent.id)).map(({ name }) => ({
    name,
    description: 'One of the user’s agents.',
  }))
  const all = [{ name: 'explore', description: 'Only reads and searches.' }, ...others, ...(await skillSet.subagents())]
  const lines = all
    .slice(0, LISTED.agents)
    .map(({ name, description }) => `${name}: ${clipToTokens(description.replace(/\s+/g, ' '), LISTED.tokens)}`)
  if (all.length > lines.length) lines.push(`And ${all.length - lines.length} more, which skills name.`)
  return lines.join('\n')
}

/** Who does a task: a plugin's or a project's agent, another of the user's agents, or the parent's own. */
export async function chooseRole({ deps, store }: Hub, context: ToolContext, wanted = ''): Promise<Chosen> {
  const { agent, chatId, cwd } = context
  const { model, effort } = store.chats.get(chatId)
  const registry = await deps.skills.appTools()
  const own = (defined: Partial<Subagent>): Chosen => ({
    agentId: agent.id,
    model,
    effort,
    role: roleOf(registry, context, defined),
  })
  if (!wanted) return own({})

  const skillSet = await deps.skills.visibleTo(agent, cwd, await deps.checkpoints.standIns(chatId))
  const defined = await skillSet.subagent(wanted)
  if (defined) return own(defined)
  const [other, ...alike] = nearMatches(wanted, await deps.otherAgents(agent.id), ({ id, name }) => [name, id])
  if (other && alike.length === 0) {
    return {
      agentId: other.id,
      model: other.model ?? model ?? agent.config.model,
      // Its MCP servers and their keys are more than the parent has.
      role: { ...roleOf(registry, context, { name: other.name }), withoutServers: true },
    }
  }
  const loose = looseName(wanted)
  if ([...GENERAL, looseName(agent.config.name)].includes(loose)) return own({})
  const reads = [...registry.values()].filter(({ runsWith }) => runsWith === 'reads').map(({ name }) => name)
  if (READING.includes(loose)) return own({ name: 'explore', tools: reads })
  const known = await listRoles(deps, agent, skillSet)
  throw new Error(
    `No one agent is named ${wanted}. Leave agent out and describe the role in the prompt, or name one of these:\n${known}`,
  )
}

function roleOf(
  registry: ToolRegistry,
  { agent, activeSkills }: ToolContext,
  { name, prompt, folder, tools, patterns = {}, disallowedTools = [] }: Partial<Subagent>,
): SubagentRole {
  const realNames = (written: string): string[] => {
    const bare = written.replace(/\(.*/s, '').trim()
    const named = toolsNamed(registry, bare).map((tool) => tool.name)
    return named.length > 0 ? named : [withoutMcpPrefix(bare).replace(/__\*$/, '')]
  }
  const { disabled } = agent.config.skills
  const withheld = [...registry.values()].filter((tool) => tool.isForParent || disabled.includes(tool.skill))
  const role = {
    name,
    prompt,
    folder,
    tools: tools?.length && !tools.includes('*') ? tools.flatMap(realNames) : undefined,
    barred: [...withheld.map((tool) => tool.name), ...disallowedTools.flatMap(realNames)],
  }
  // It starts with the skills that it will surely want, which saves a request for each.
  const isWanted = (skill: string) =>
    ['files', 'shell'].includes(skill) ||
    (skill === 'web' && (role.tools || activeSkills.some((one) => one.name === skill)))
  const usable = [...registry.values()].filter((tool) => isWanted(tool.skill) && !whyBarred(role, tool.name))
  const byTool = new Map<string, string[]>()
  for (const [written, listed] of Object.entries(patterns)) {
    for (const tool of realNames(written)) byTool.set(tool, [...(byTool.get(tool) ?? []), ...listed])
  }
  const limited = Object.fromEntries([...byTool].filter(([, listed]) => !listed.includes('*')))
  return { ...role, patterns: limited, skills: [...new Set(usable.map(({ skill }) => skill))] }
}

import type { AgentVersion } from '../../base/agent-version.ts'
import type { LoadedSkill, SkillSet } from '../../skills/service.ts'
import type { SubagentRole } from '../../storage/chat-rows.ts'
import type { Conversation } from '../context/conversation.ts'
import { whyBarred } from './limits.ts'
import { listRoles } from './roles.ts'

const BRIEF = `# You are a subagent

Another agent gave you this task, and reads only your last message. Do the task, then report there: the result, the files that you changed, and what you could not do or check. You cannot start subagents, or change your memory or rules.`

/** The end of a subagent's system prompt. What comes before it is the same as its parent's, and may be cached. */
export function subagentSection(role: SubagentRole | undefined): string {
  return role ? `${BRIEF}\n\n${role.prompt ?? ''}` : ''
}

/** A skill's tools as this chat has them: a subagent lacks some, and `task` lists the agents that it can name. */
export async function toolsIn(
  conversation: Conversation,
  { tools, unlisted = [] }: LoadedSkill,
  { agent, skillSet }: { agent: AgentVersion; skillSet: SkillSet },
): Promise<LoadedSkill['tools']> {
  const { deps, role } = conversation
  // Of a large MCP server, a role gets the tools that it names without having to search for them.
  const named = unlisted.filter(({ name }) => role?.tools?.includes(name))
  if (role) return [...tools, ...named].filter(({ name }) => !whyBarred(role, name))
  const task = tools.find(({ runsWith }) => runsWith === 'subagents')
  if (!task) return tools
  conversation.namedAgents ??= await listRoles(deps, agent, skillSet)
  return tools.with(tools.indexOf(task), {
    ...task,
    description: `${task.description} Agents:\n${conversation.namedAgents}`,
  })
}

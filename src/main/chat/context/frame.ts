import type { Effort } from '../../../shared/contract/names.ts'
import { BASH } from '../../../shared/known-tools.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { ToolSpec } from '../../base/tool.ts'
import type { Model } from '../../models/service.ts'
import type { Calibration } from '../../storage/chat-rows.ts'
import type { Catalog, SkillSet } from '../../skills/service.ts'
import { type AgentChange, agentChangeOf } from '../prefix/agent-changes.ts'
import { type ActiveSkill, loadActiveSkills, skillSetOf, toolsOf } from './active-skills.ts'
import { calibrationFor } from './calibration.ts'
import { type Conversation, yieldToEventLoop } from './conversation.ts'
import { prepareEntries } from './entries.ts'
import type { Instructions } from './project-instructions.ts'
import { type SystemPrompt, systemPrompt } from './system-prompt.ts'
import { windowFor } from './window.ts'

/** Everything about the next request but its messages. */
export interface Frame {
  agent: AgentVersion
  model: Model
  effort: Effort | undefined
  /** In the model's own tokens. */
  window: number
  calibration: Calibration
  skillSet: SkillSet
  catalog: Catalog
  skills: ActiveSkill[]
  system: SystemPrompt
  instructions: Instructions[]
  agentChange: AgentChange
  /** The tools that a long chat declares before their skills are selected. Empty unless `PRENTICE_LATE_TOOLS=declared`. */
  coreTools: ToolSpec[]
}

/** `windowCap` is the window that the provider named in refusing a request. */
export async function frameOf(conversation: Conversation, windowCap = Infinity): Promise<Frame> {
  const { deps } = conversation
  await yieldToEventLoop(conversation)
  const agent = await conversation.agent()
  const [model, skillSet, instructions, agentChange] = await Promise.all([
    deps.models.get(conversation.model() ?? agent.config.model),
    skillSetOf(conversation, agent),
    conversation.instructions(),
    agentChangeOf(conversation, agent),
  ])
  const effort = conversation.effort() ?? agent.config.effort
  const calibration = calibrationFor(model, conversation.calibration)
  const window = Math.min(windowFor(conversation, model), windowCap)
  // Budgets are counted in estimated tokens.
  const scaled = Math.floor(window / calibration.scale)
  const catalog = await skillSet.catalog({ contextWindow: scaled, recentlyUsed: conversation.recentSkills })
  const skills = await loadActiveSkills(conversation, { agent, skillSet, window: scaled })
  const hasShell = toolsOf(skills).some((tool) => tool.name === BASH)
  const system = await systemPrompt(conversation, { agent, window: scaled, hasShell })
  const coreTools = deps.env.PRENTICE_LATE_TOOLS === 'declared' ? [...(await deps.skills.appTools()).values()] : []
  await prepareEntries(conversation)
  await yieldToEventLoop(conversation)
  return {
    agent,
    model,
    effort,
    window,
    calibration,
    skillSet,
    catalog,
    skills,
    system,
    instructions,
    agentChange,
    coreTools,
  }
}

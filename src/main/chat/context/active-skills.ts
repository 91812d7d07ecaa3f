import { causeOf } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { ToolSpec } from '../../base/tool.ts'
import { MAX_TOOLS } from '../../models/service.ts'
import type { SkillRecord } from '../../storage/stored-message.ts'
import type { LoadedSkill, SkillSet } from '../../skills/service.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { offerTrust } from './offer-trust.ts'
import { toolsIn } from '../subagents/prompt.ts'
import { carriersIn } from './carriers.ts'
import { clipPoint, clipped } from './clip.ts'
import type { Conversation } from './conversation.ts'
import type { Transcript } from './transcript.ts'

export interface ActiveSkill extends LoadedSkill {
  record: SkillRecord
  /** Its text as the model gets it, which is clipped if it is too large even alone. */
  sent: string
}

export const SKILL_SOURCE = 'skill:'
const SKILLS_SHARE = 0.4
/** A few of a request's tools are the chat's own. */
const MAX_SKILL_TOOLS = MAX_TOOLS - 4
/** Room for the line that tells how to read on. */
const CLIP_NOTE_TOKENS = 40
const TRUSTED_FOLDER_SKILLS = ['files', 'shell']

export function tokensOfTools(tools: ToolSpec[]): number {
  return estimateTokens(JSON.stringify(tools.map(specOf))) + 10 * tools.length
}

export function specOf({ name, description, parameters }: ToolSpec): ToolSpec {
  return { name, description, parameters }
}

/** The tools of these skills in the order of loading. Where two share a name, the later skill's is used. */
export function toolsOf(skills: LoadedSkill[]): LoadedSkill['tools'] {
  return [...new Map(skills.flatMap((skill) => skill.tools).map((tool) => [tool.name, tool])).values()]
}

/** The skills that this chat can use. Those that other chats changed are as the owner last kept them. */
export async function skillSetOf(
  { deps, chatId, parentId, folder }: Conversation,
  agent: AgentVersion,
): Promise<SkillSet> {
  return deps.skills.visibleTo(agent, folder, await deps.checkpoints.standIns(parentId ?? chatId))
}

/** The records of the active skills, those that are active from the start included. */
export async function activeRecords(
  conversation: Conversation,
  agent: AgentVersion,
  skillSet?: SkillSet,
): Promise<SkillRecord[]> {
  const { deps, transcript, folder } = conversation
  const own = await (skillSet ?? (await skillSetOf(conversation, agent))).preloaded()
  const isTrusted = await deps.tools.isTrustedFolder(agent, folder)
  const forFolder = isTrusted
    ? TRUSTED_FOLDER_SKILLS.filter((name) => !agent.config.skills.disabled.includes(name))
    : []
  const preloaded = new Set([...own, ...(conversation.role?.skills ?? forFolder)])
  for (const { name } of transcript.skills) preloaded.delete(name)
  return [...[...preloaded].map((name): SkillRecord => ({ name, by: 'user' })), ...transcript.activeSkills]
}

export function unload(transcript: Transcript, record: SkillRecord, why: Phrase): void {
  transcript.note('event', why, transcript.skillsWith({ name: record.name, by: record.by, dropped: true }))
}

function noteOnce(transcript: Transcript, note: Phrase): void {
  if (!transcript.recent.some(({ content }) => content === note.text)) transcript.note('event', note)
}

/** Loads the active skills as they are on disk now, and unloads, with a note, those that are gone or do not fit. */
export async function loadActiveSkills(
  conversation: Conversation,
  { agent, skillSet, window }: { agent: AgentVersion; skillSet: SkillSet; window: number },
): Promise<ActiveSkill[]> {
  const { deps, transcript, withoutServers, signal } = conversation
  const budget = Math.floor(window * SKILLS_SHARE)
  const toolsFit = (tools: ToolSpec[], tokens: number) =>
    tools.length <= MAX_SKILL_TOOLS && tokensOfTools(tools) <= tokens

  const carriers = carriersIn(transcript)
  let active: ActiveSkill[] = []
  for (const record of await activeRecords(conversation, agent, skillSet)) {
    const { name } = record
    // The request that `$ARGUMENTS` held goes with its message, or it would stand in the system prompt for good.
    const args = carriers.has(name) ? record.args : undefined
    try {
      const skill = await skillSet.load(name, { by: 'state', args, withoutServers, signal, maxToolTokens: budget / 2 })
      if (skill.shadows) noteOnce(transcript, phrase('checkpoints.review.shadows', { name, path: skill.shadows }))
      offerTrust(conversation, agent, skill)
      const tools = await toolsIn(conversation, skill, { agent, skillSet })
      if (toolsFit(tools, budget)) active.push({ ...skill, tools, record, sent: skill.text })
      else unload(transcript, record, phrase('conversation.notes.skillTooLarge', { name }))
    } catch (error) {
      signal.throwIfAborted()
      const cause = causeOf(error, deps.secrets.redact)
      unload(transcript, record, phrase('conversation.notes.skillGone', { name, cause }))
    }
  }

  const allFit = () => toolsFit(toolsOf(active), budget - estimateTokens(active.map(({ text }) => text).join('')))
  while (active.length > 1 && !allFit()) {
    const oldest = leastRecentlyUsed(active.slice(0, -1), transcript)
    unload(transcript, oldest.record, phrase('conversation.notes.skillEvicted', { name: oldest.name }))
    active = active.filter((skill) => skill !== oldest)
  }
  if (allFit()) return active
  return active.map((skill) => {
    const room = Math.max(0, budget - tokensOfTools(skill.tools) - CLIP_NOTE_TOKENS)
    return { ...skill, sent: clipped(skill.text, clipPoint(skill.text, room), SKILL_SOURCE + skill.name) }
  })
}

/** A skill is used when it is selected or one of its tools is called. Among equals, the first loaded is the oldest. */
function leastRecentlyUsed(skills: ActiveSkill[], { recent }: Transcript): ActiveSkill {
  const lastUse = ({ name, tools, unlisted = [] }: ActiveSkill) =>
    recent.findLastIndex((message) => {
      if (message.skillState?.at(-1)?.name === name) return true
      if (message.role !== 'tool') return false
      const selects = message.card?.kind === 'skill' && message.card.name === name
      return selects || [...tools, ...unlisted].some((tool) => tool.name === message.toolName)
    })
  return skills.reduce((oldest, skill) => (lastUse(skill) < lastUse(oldest) ? skill : oldest))
}

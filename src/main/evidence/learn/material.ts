import type { Message } from '../../../shared/contract/messages.ts'
import { PERSONA, PRINCIPLES } from '../../agents/paths.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { clipToTokens, estimateTokens } from '../../text/tokens.ts'

const MESSAGE_TOKENS = { user: 1500, assistant: 600, tool: 150, system: 2000 }
/** The share of the token budget that is kept for the user's messages, which is where the lessons are. */
const USERS_SHARE = 0.6

export interface ChatLine {
  id: number
  role: Message['role']
  text: string
}

/** The chat within `tokens`, oldest first. The user's words are the last to be left out, and the oldest go first. */
export function chatWithin(messages: Message[], tokens: number): ChatLine[] {
  const lines = messages.flatMap((message): ChatLine | [] => {
    const { id, role, content, keepContext } = message
    const calls =
      role === 'assistant' ? message.toolCalls.map((call) => `\n[calls ${call.name} ${call.arguments}]`) : []
    const text = clipToTokens(content + calls.join(''), MESSAGE_TOKENS[role])
    return keepContext && text ? { id, role, text } : []
  })
  const kept = new Set<ChatLine>()
  let used = 0
  function take(candidates: ChatLine[], limit: number): void {
    for (const line of candidates.toReversed().filter((candidate) => !kept.has(candidate))) {
      const size = estimateTokens(JSON.stringify(line))
      if (used + size > limit) return
      used += size
      kept.add(line)
    }
  }
  take(
    lines.filter(({ role }) => role === 'user'),
    tokens * USERS_SHARE,
  )
  take(lines, tokens)
  return lines.filter((line) => kept.has(line))
}

/** The files that a lesson may change, whole or not at all, within `tokens`. */
export async function filesWithin(
  agent: AgentVersion,
  usedSkills: Set<string>,
  tokens: number,
): Promise<Record<string, string>> {
  const files: Record<string, string> = {}
  let left = tokens
  const skills = [...usedSkills].map((name) => `skills/${name}/SKILL.md`)
  for (const path of [PERSONA, PRINCIPLES, ...skills, ...agent.memory.map((file) => file.path)]) {
    const text = await agent.read(path)
    const size = estimateTokens(JSON.stringify([path, text]))
    if (text === undefined || size > left) continue
    files[path] = text
    left -= size
  }
  return files
}

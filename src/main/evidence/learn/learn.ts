import type { Proposal } from '../../../shared/contract/agents.ts'
import type { Message } from '../../../shared/contract/messages.ts'
import { type Failure, fail, outcomeOf } from '../../../shared/errors.ts'
import { foldPath } from '../../agents/paths.ts'
import { addUsage, NO_USAGE } from '../../chat/usage.ts'
import type { ModelMessage, Usage } from '../../models/service.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { askForJson } from '../ask-json.ts'
import { newCheckFile, readChecks } from '../checks/files.ts'
import type { EvidenceDeps } from '../deps.ts'
import { answerSchema, INSTRUCTIONS, type Lesson, readLesson } from './lessons.ts'
import { chatWithin, filesWithin } from './material.ts'

/** Shares of the model's window, with a ceiling that keeps one use affordable. */
const BUDGET = { files: 0.25, chat: 0.35, maxWindow: 128_000 }
const READ_MESSAGES = 1000
const LISTED_PATHS = 100
const ROUNDS = 2
/** The most lessons that are taken from one answer. The model is asked for fewer. */
const MAX_LESSONS = 10
const MEND = 'Answer with only those that you can mend, each with the same "intent" as before.'
const TEACHABLE = /^(persona\.md|principles\.md|memory\/[^\\]+|skills\/[^/\\]+\/skill\.md)$/

export interface LearnResult {
  proposals: Proposal[]
  /** Lessons that were malformed or that the gate refused, and that the model did not mend when told why. */
  refused: { intent: string; failure: Failure }[]
  /** Lessons that were proposed without the check that came with them. */
  withoutCheck: { intent: string; problem: string }[]
  /** How many lessons were past the limit. */
  surplus: number
  usage: Usage
}

/** Reads a chat and leaves what is worth keeping waiting for review, one proposal a lesson. */
export async function learn(
  deps: EvidenceDeps,
  chatId: string,
  { focus, signal }: { focus?: string; signal: AbortSignal },
): Promise<LearnResult> {
  const api = deps.apiFor({ role: 'owner', via: 'library' })
  const chat = await api.chats.get({ chatId })
  const { messages } = await api.chats.messages({ chatId, limit: READ_MESSAGES })
  if (!messages.some(({ role }) => role === 'user')) throw fail('invalid', 'evidence.errors.emptyChat')
  const agent = await deps.agents.current(chat.agentId)
  const model = await deps.models.get(chat.model ?? agent.config.model)
  const room = Math.min(model.contextWindow, BUDGET.maxWindow) - estimateTokens(INSTRUCTIONS)
  const usedSkills = new Set(messages.flatMap((message) => (message.role === 'assistant' ? message.skills : [])))
  const files = await filesWithin(agent, usedSkills, room * BUDGET.files)
  const unseen = (await api.agents.files({ agentId: agent.id })).filter(
    (path) => TEACHABLE.test(foldPath(path)) && !(path in files),
  )
  const waiting = await api.agents.pending({ agentId: agent.id })
  const material = {
    files,
    other_files: unseen.slice(0, LISTED_PATHS),
    already_proposed: waiting.slice(-LISTED_PATHS).map(({ intent }) => intent),
    chat: chatWithin(messages, room * BUDGET.chat),
    user_asks_to_focus_on: focus || undefined,
  }
  const checkNames = (await readChecks(agent)).map(({ name }) => name)

  async function propose({ intent, message_id, changes, check }: Lesson): Promise<Proposal> {
    for (const change of changes) {
      const path = foldPath(change.path)
      if (!TEACHABLE.test(path) || /(^|\/)\.*(\/|$)/.test(path))
        throw fail('forbidden', 'evidence.errors.notTeachable', { path })
      const overwrites = 'content' in change && unseen.some((other) => foldPath(other) === path)
      if (overwrites) throw fail('forbidden', 'evidence.errors.unread', { path })
    }
    const checkFile = check && newCheckFile(check.prompt, check, checkNames)
    if (checkFile) checkNames.push(checkFile.name)
    return deps.agents.propose({
      agentId: agent.id,
      baseCommit: agent.commit,
      intent,
      changes: checkFile ? [...changes, { path: checkFile.path, content: checkFile.content }] : changes,
      proposedBy: 'agent',
      alwaysReview: true,
      chatId,
      messageId: requestAt(messages, message_id)?.id,
    })
  }

  const result: LearnResult = { proposals: [], refused: [], withoutCheck: [], surplus: 0, usage: NO_USAGE }

  async function take(given: unknown, position: number): Promise<void> {
    const lesson = readLesson(given)
    const intent = lesson.intent ?? `#${position + 1}`
    if (result.proposals.some((proposal) => proposal.intent === intent)) return
    const proposed = await outcomeOf(async () => {
      if ('problem' in lesson) throw fail('invalid', 'evidence.errors.badLesson', { problem: lesson.problem })
      const proposal = await propose(lesson)
      if (lesson.checkProblem) result.withoutCheck.push({ intent, problem: lesson.checkProblem })
      return proposal
    })
    result.refused = result.refused.filter((earlier) => earlier.intent !== intent)
    if (proposed.ok) result.proposals.push(proposed.value)
    else result.refused.push({ intent, failure: proposed.failure })
  }

  const conversation: ModelMessage[] = [{ role: 'user', content: JSON.stringify(material) }]
  for (let round = 0; round < ROUNDS; round++) {
    const question = { system: INSTRUCTIONS, messages: conversation, schema: answerSchema, signal }
    const { value, usage } = await askForJson(model, question).catch((error: unknown) => {
      // The proposals of the first round are waiting already, so they must be reported whatever becomes of the second.
      if (result.proposals.length === 0) throw error
      return { value: undefined, usage: NO_USAGE }
    })
    result.usage = addUsage(result.usage, usage)
    if (!value && round === 0) throw fail('failed', 'evidence.errors.noLessons')
    const lessons = value?.lessons ?? []
    result.surplus ||= Math.max(0, lessons.length - MAX_LESSONS)
    for (const [position, lesson] of lessons.slice(0, MAX_LESSONS).entries()) await take(lesson, position)
    if (result.refused.length === 0) break
    const reasons = result.refused.map(({ intent, failure }) => `- ${intent}: ${failure.text}`).join('\n')
    conversation.push(
      { role: 'assistant', content: JSON.stringify(value), toolCalls: [] },
      { role: 'user', content: `These lessons were refused:\n${reasons}\n${MEND}` },
    )
  }
  return result
}

/** The user's message at or before this id, or else their last one. */
function requestAt(messages: Message[], id = Infinity): Message | undefined {
  const requests = messages.filter(({ role }) => role === 'user')
  return requests.findLast((message) => message.id <= id) ?? requests.at(-1)
}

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
import { INSTRUCTIONS, type Lesson, lessonsSchema } from './lessons.ts'
import { chatWithin, filesWithin } from './material.ts'

/** Shares of the model's window, with a ceiling that keeps one use affordable. */
const BUDGET = { files: 0.25, chat: 0.35, maxWindow: 128_000 }
const READ_MESSAGES = 1000
const LISTED_PATHS = 100
const ROUNDS = 2
const TEACHABLE = /^(persona\.md|principles\.md|memory\/[^\\]+|skills\/[^/\\]+\/skill\.md)$/

export interface Learnt {
  proposals: Proposal[]
  /** Lessons that the gate refused, even after the model was told why. */
  refused: { intent: string; failure: Failure }[]
  usage: Usage
}

/** Reads a chat and leaves what is worth keeping waiting for review, one proposal a lesson. */
export async function learn(
  deps: EvidenceDeps,
  chatId: string,
  { focus, signal }: { focus?: string; signal: AbortSignal },
): Promise<Learnt> {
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

  const learnt: Learnt = { proposals: [], refused: [], usage: NO_USAGE }
  const conversation: ModelMessage[] = [{ role: 'user', content: JSON.stringify(material) }]
  for (let round = 0; round < ROUNDS; round++) {
    const { value, usage } = await askForJson(model, {
      system: INSTRUCTIONS,
      messages: conversation,
      schema: lessonsSchema,
      signal,
    })
    learnt.usage = addUsage(learnt.usage, usage)
    if (!value && round === 0) throw fail('failed', 'evidence.errors.noLessons')
    if (!value?.lessons.length) break
    learnt.refused = []
    for (const lesson of value.lessons) {
      if (learnt.proposals.some(({ intent }) => intent === lesson.intent)) continue
      const proposed = await outcomeOf(() => propose(lesson))
      if (proposed.ok) learnt.proposals.push(proposed.value)
      else learnt.refused.push({ intent: lesson.intent, failure: proposed.failure })
    }
    if (learnt.refused.length === 0) break
    const reasons = learnt.refused.map(({ intent, failure }) => `- ${intent}: ${failure.text}`).join('\n')
    conversation.push(
      { role: 'assistant', content: JSON.stringify(value), toolCalls: [] },
      { role: 'user', content: `These lessons were refused:\n${reasons}\nAnswer with only those that you can mend.` },
    )
  }
  return learnt
}

/** The user's message at or before this id, or else their last one. */
function requestAt(messages: Message[], id = Infinity): Message | undefined {
  const requests = messages.filter(({ role }) => role === 'user')
  return requests.findLast((message) => message.id <= id) ?? requests.at(-1)
}

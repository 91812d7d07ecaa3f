import type { Api } from '../../shared/contract/index.ts'
import type { Check, Request } from '../../shared/contract/evidence.ts'
import type { Message, Reply } from '../../shared/contract/messages.ts'
import { fail, outcomeOf } from '../../shared/errors.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import { LOOP_TOOLS } from '../../shared/known-tools.ts'
import { inOwnersLanguage } from '../text/in-owners-language.ts'
import type { EvidenceDeps } from './deps.ts'

const RECENT = { chats: 30, messages: 60, perChat: 5, requests: 15 }
const PAGE = 200
const QUOTED_REPLY_LENGTH = 600

export async function recentRequests(api: Api, proposalId: string): Promise<Request[]> {
  const { agentId, chatId, messageId } = await api.agents.proposal({ id: proposalId })
  const requests: Request[] = []
  const add = (chat: string, { id, role, content }: Message): void => {
    const isNew = !requests.some(({ text }) => text === content)
    if (role === 'user' && content.trim() && isNew) requests.push({ chatId: chat, messageId: id, text: content })
  }
  if (chatId && messageId) {
    // The chat in which the proposal was made may have been deleted since.
    const origin = await outcomeOf(() => api.chats.message({ chatId, messageId }))
    if (origin.ok) add(chatId, origin.value)
  }
  const { chats } = await api.chats.list({ limit: RECENT.chats })
  const newestFirst = chats
    .filter((chat) => chat.agentId === agentId && !chat.private)
    .sort((a, b) => b.updatedAt - a.updatedAt)
  for (const { id } of newestFirst) {
    if (requests.length >= RECENT.requests) break
    const { messages } = await api.chats.messages({ chatId: id, limit: RECENT.messages })
    for (const message of messages
      .filter(({ role }) => role === 'user')
      .slice(-RECENT.perChat)
      .reverse())
      add(id, message)
  }
  return requests
}

interface Exchange {
  request: Request
  reply: Reply
  /** The messages after the request, up to and including the reply. */
  turn: Message[]
}

/** A reply with the request that it answers. */
export async function exchangeOf(
  api: Api,
  { chatId, messageId }: { chatId: string; messageId: number },
): Promise<Exchange> {
  const reply = await api.chats.message({ chatId, messageId })
  const turn: Message[] = [reply]
  for (let hasOlder = reply.role === 'assistant'; hasOlder; ) {
    const page = await api.chats.messages({ chatId, before: turn[0]?.id, limit: PAGE })
    const start = page.messages.findLastIndex(({ role }) => role === 'user')
    turn.unshift(...page.messages.slice(start + 1))
    const asked = page.messages[start]
    if (asked) {
      const { content } = await api.chats.message({ chatId, messageId: asked.id })
      return { request: { chatId, messageId: asked.id, text: content }, reply: reply as Reply, turn }
    }
    hasOlder = page.hasOlder
  }
  throw fail('invalid', 'evidence.errors.notAReply')
}

/**
 * Drafts a check from an exchange. A check stops at its first call of a real tool, so it expects that call if the turn
 * made one, and otherwise a similar answer.
 */
export async function draftCheck(deps: EvidenceDeps, { request, reply, turn }: Exchange): Promise<Check> {
  const results = turn.filter((message) => message.role === 'tool').filter(({ isError }) => !isError)
  const firstUse = results.findIndex(({ toolName }) => !LOOP_TOOLS.includes(toolName))
  const skills = results
    .slice(0, firstUse < 0 ? undefined : firstUse)
    .flatMap(({ card }) => (card?.kind === 'skill' ? card.name : []))
  const tool = results[firstUse]?.toolName
  const quoted = reply.content.trim().slice(0, QUOTED_REPLY_LENGTH).toWellFormed()
  return {
    prompt: request.text,
    expect: {
      selects_skill: [...new Set(skills)],
      ...(tool
        ? { calls_tool: [tool] }
        : { judge: [await inOwnersLanguage(deps, phrase('evidence.checks.likeThis', { reply: quoted }))] }),
    },
  }
}

import type { Model } from '../../models/service.ts'
import type { Conversation } from './conversation.ts'
import { entryOf, tokensOf } from './entries.ts'

/**
 * The window to work in. A chat that has already run past a guessed one has shown the guess to be wrong, so it gets
 * room to grow, until the server tells its real window or refuses a request.
 */
export function windowFor(conversation: Conversation, { contextWindow, windowSource }: Model): number {
  if (windowSource !== 'guess') return contextWindow
  const { recent } = conversation.transcript
  const lastReply = recent.findLastIndex((message) => message.role === 'assistant')
  const reply = recent[lastReply]
  if (reply?.role !== 'assistant') return contextWindow
  const accepted =
    reply.usage?.inputTokens ?? tokensOf(recent.slice(0, lastReply).map((message) => entryOf(conversation, message)))
  const limit = contextWindow * conversation.deps.settings.get().compactAt
  if (accepted <= limit) return contextWindow
  // In doublings, since budgets follow the window, and a change to them defeats the cache.
  return contextWindow * 2 ** Math.ceil(Math.log2((2 * accepted) / limit))
}
